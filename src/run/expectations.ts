import { lstatSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { AgentInput } from "../agent/request.ts";
import { fillPath } from "../config/placeholders.ts";
import { readText } from "../config/read-file.ts";
import { mcpTools } from "../config/rights.ts";
import { READ_TOOLS } from "../config/tool-schema.ts";
import { describeStepFailure, runStep } from "../process/step.ts";
import { redact } from "../redaction.ts";
import type { Evidence } from "../verdict/evidence.ts";
import { unmetExpectations } from "../verdict/expectations.ts";
import type { RunContext } from "./context.ts";

export function expectedFiles({ job, run, values }: RunContext): string[] {
  return run.mode === "rehearsal" ? [] : job.expect.files.map((file) => fillPath(file, values));
}

/** A rehearsal's script only reads, so it is held to no other tool, and to no file. */
function expectedTools({ job, run }: RunContext): string[] {
  const reading = [...READ_TOOLS, ...mcpTools(job, ["tools"])];
  return job.expect.tools.filter((tool) => run.mode !== "rehearsal" || reading.includes(tool));
}

/** A warning, if the run is not held to all of `expect`. */
export function waivedExpectations(context: RunContext): string[] {
  const { tools, files } = context.job.expect;
  const waived = [...tools.filter((tool) => !expectedTools(context).includes(tool)), ...files];
  if (context.run.mode !== "rehearsal" || waived.length === 0) return [];
  return [`A rehearsal only reads, so it left out what \`expect\` asks of ${waived.join(", ")}.`];
}

export interface Review {
  unmet: string[];
  /** The check gave no verdict, so no other answer would fare better. */
  isCheckBroken?: boolean;
}

/** Notes how things stand before the agent starts, and returns the check of `expect` to make on each answer. */
export function watchExpectations(context: RunContext, prompt: string, inputs: AgentInput[]) {
  const { project, folders, values } = context;
  const job = { ...context.job, expect: { ...context.job.expect, tools: expectedTools(context) } };
  const changedAt = (file: string) => {
    const stats = lstatSync(resolve(folders.workdir, file), { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() && stats.size > 0 ? stats.ctimeNs : undefined;
  };
  // Yesterday's file does not count.
  const before = new Map(expectedFiles(context).map((file) => [file, changedAt(file)]));

  async function readSources(): Promise<string[]> {
    const given = await Promise.all(inputs.map(({ path }) => readFile(path, "utf8")));
    return [prompt, ...job.context.map((file) => readText(project.root, file)), ...given];
  }

  return async function findUnmet(evidence: Evidence, hasResult: boolean): Promise<Review> {
    const unwrittenFiles = [...before].flatMap(([file, then]) =>
      [undefined, then].includes(changedAt(file)) ? file : [],
    );
    const unmet = unmetExpectations(job, evidence, {
      sources: job.expect.figures ? await readSources() : [],
      unwrittenFiles,
    });
    if (unmet.length > 0 || !job.expect.run || (!hasResult && job.expect.schema)) return { unmet };
    await writeFile(values.result, redact(evidence.answer ?? ""));
    const checked = await runStep(job.expect.run, context);
    if (checked.exitCode === 0) return { unmet: [] };
    return { unmet: [describeStepFailure(job.expect.run, checked)], isCheckBroken: Boolean(checked.problem) };
  };
}
