import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { offeredTools } from "../config/rights.ts";
import { runStep, type StepResult } from "../process/step.ts";
import { MINUTE, SECOND } from "../time.ts";
import { error, type Finding, warning } from "./finding.ts";
import type { Hook } from "./hooks-file.ts";
import { relayArguments } from "./relay-order.ts";
import { samplesFor } from "./samples.ts";

export interface Probe {
  sample: string;
  outcome: "blocks" | "passes" | "fails";
  /** The hook's reason, or how it failed. */
  said: string;
}

const answerSchema = z.object({
  continue: z.boolean().optional(),
  decision: z.literal("block").optional(),
  reason: z.string().optional(),
  hookSpecificOutput: z
    .object({
      hookEventName: z.string(),
      permissionDecision: z.enum(["deny", "ask", "defer"]).optional(),
      permissionDecisionReason: z.string().optional(),
    })
    .optional(),
});

/** Runs a command guard on sample input, the way a run would, with an empty scratch folder as its workdir. */
export async function probeHook(project: Project, job: Job, hook: Hook): Promise<Probe[]> {
  const { event, handler } = hook;
  if (handler.type !== "command") return [];
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "runleash-vet-")));
  const [cwd, transcript_path] = [join(scratch, "workdir"), join(scratch, "transcript.jsonl")];
  const [relay, order] = relayArguments(project.root, event, handler);
  const timeout = Math.min((handler.timeout ?? Number.POSITIVE_INFINITY) * SECOND, MINUTE);
  const step = { run: ["{{node}}", "{{relay}}", "{{order}}"], env: {}, cwd: ".", timeout };
  const session = {
    session_id: "sample",
    hook_event_name: event,
    permission_mode: "dontAsk",
    cwd,
    transcript_path,
  };
  const probes: Probe[] = [];
  try {
    await Promise.all([mkdir(cwd), writeFile(transcript_path, "")]);
    for (const { label, input } of samplesFor(hook, offeredTools(job), cwd)) {
      const result = await runStep(step, {
        project,
        values: { node: process.execPath, relay, order },
        tag: randomUUID(),
        signal: new AbortController().signal,
        env: { CLAUDE_PROJECT_DIR: cwd },
        input: JSON.stringify({ ...session, ...input }),
      });
      probes.push({ sample: label, ...outcomeOf(result) });
      if (probes.at(-1)?.outcome === "fails") break;
    }
    return probes;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export function lintProbes({ event, path }: Hook, probes: Probe[]): Finding[] {
  const last = probes.at(-1);
  if (last?.outcome === "fails") {
    return [error(path, `it failed on "${last.sample}". Exit 0 passes and only exit 2 blocks.`)];
  }
  if (event === "Stop" && last?.outcome === "blocks") {
    return [error(path, "it blocks even when stop_hook_active is true, so the agent could never end")];
  }
  if (event === "PreToolUse" && last && probes.every(({ outcome }) => outcome === "passes")) {
    return [warning(path, "it blocked none of the samples. Try it on a call that it should block.")];
  }
  return [];
}

function outcomeOf({ exitCode, problem, stdout, stderr }: StepResult): Omit<Probe, "sample"> {
  const said = stderr.trim().slice(0, 1000);
  if (exitCode === 2) return { outcome: "blocks", said };
  if (exitCode !== 0) return { outcome: "fails", said: `${problem ?? `exit ${exitCode}`} ${said}`.trim() };
  const output = stdout.toString().trim();
  if (!output.startsWith("{")) return { outcome: "passes", said: "" };
  try {
    const { hookSpecificOutput: specific, ...answer } = answerSchema.parse(JSON.parse(output));
    const blocks = answer.continue === false || answer.decision || specific?.permissionDecision;
    return {
      outcome: blocks ? "blocks" : "passes",
      said: specific?.permissionDecisionReason ?? answer.reason ?? "",
    };
  } catch {
    return { outcome: "fails", said: `the CLI would reject this answer: ${output.slice(0, 200)}` };
  }
}
