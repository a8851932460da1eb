import type { Job } from "../config/job.ts";
import { EDIT_TOOLS } from "../config/tool-schema.ts";
import { declarationIn, GAVE_UP } from "../markers.ts";
import { someOf } from "../words.ts";
import type { Evidence } from "./evidence.ts";
import { unsourcedFigures } from "./figures.ts";
import { toolsWith } from "./tool-use.ts";

/** What only the run knows. */
export interface RunFacts {
  /** The prompt, the context and the inputs, as text. */
  sources: string[];
  /** Those of `expect.files` that this run did not write. */
  unwrittenFiles: string[];
}

const named = (faults: string[]) => someOf(faults, 20, "; ");

/** A sentence for each of the job's expectations that does not hold. `expect.run` is the caller's to run. */
export function unmetExpectations(job: Job, evidence: Evidence, facts: RunFacts): string[] {
  return [
    ...unusedTools(job, evidence).map((tool) => `${tool} was never called with success.`),
    ...schemaFaults(job, evidence),
    ...figureFaults(job, evidence, facts.sources),
    ...facts.unwrittenFiles.map((file) => `${file} was not written in this run.`),
  ];
}

export function repairMessage(unmet: string[]): string {
  return [
    "Your answer was not accepted:",
    ...unmet.map((fault) => `- ${fault}`),
    `Put this right, then give the whole answer again: it replaces the last one, and its reader has seen neither that nor this message. This is your only further try. If you cannot, answer "${GAVE_UP}: " and the reason.`,
  ].join("\n");
}

function unusedTools(job: Job, { toolCalls }: Evidence): string[] {
  // Which of the two changes a file is the agent's choice.
  const worked = toolsWith("ok", toolCalls).flatMap((tool) =>
    EDIT_TOOLS.includes(tool) ? EDIT_TOOLS : tool,
  );
  return job.expect.tools.filter((tool) => !worked.includes(tool));
}

function schemaFaults(job: Job, { answer = "", schemaErrors }: Evidence): string[] {
  if (!job.expect.schema || declarationIn(answer)) return [];
  if (!schemaErrors) return ["The answer was not given through the StructuredOutput tool."];
  return schemaErrors.length > 0 ? [`The answer does not fit the schema: ${named(schemaErrors)}.`] : [];
}

function figureFaults(job: Job, evidence: Evidence, sources: string[]): string[] {
  const { answer = "", schemaErrors, toolResults = [] } = evidence;
  if (!job.expect.figures || declarationIn(answer)) return [];
  const text = schemaErrors ? valuesIn(JSON.parse(answer)).join("\n") : answer;
  const figures = unsourcedFigures(text, [...sources, ...toolResults]);
  if (figures.length === 0) return [];
  return [`These figures are in no input and no tool result: ${named(figures)}.`];
}

/** As a reader will see them: without the keys, and with escapes such as \n undone. */
function valuesIn(json: unknown): string[] {
  return typeof json === "object" ? Object.values(json ?? {}).flatMap(valuesIn) : [String(json)];
}
