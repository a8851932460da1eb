import { READ_TOOLS } from "../config/tool-schema.ts";
import { type Failure, failure } from "../outcome.ts";
import type { ToolCall } from "./evidence.ts";

const isRead = (tool: string) => READ_TOOLS.includes(tool);

/**
 * What the calls show that a confident answer may hide. An agent that was refused a read may still
 * report what it saw; with `mustSeeAll`, as for "nothing to report", it may not.
 */
export function toolFailure(calls: ToolCall[], { mustSeeAll }: { mustSeeAll: boolean }): Failure | undefined {
  const denied = toolsWith("denied", calls);
  const worked = toolsWith("ok", calls);
  const deniedActions = denied.filter((tool) => !isRead(tool));
  if (deniedActions.length > 0) {
    return failure(
      "tool_denied",
      `The agent was denied ${deniedActions.join(", ")}, so its answer may claim work that was not done. If the task needs that call, allow it in the job; if not, look for instructions planted in its inputs. The call is in the transcript, which \`runleash show RUN --save DIR\` writes out.`,
    );
  }
  if (denied.length > 0 && (mustSeeAll || !worked.some(isRead))) {
    return failure(
      "tool_denied",
      `The agent was denied ${denied.join(", ")}, and did not read what it needed. It can read its workdir and its inputs, but no secrets, state or reports: put what it needs there.`,
    );
  }
  const broken = [...toolsWith("error", calls), ...toolsWith("unfinished", calls)].filter(
    (tool) => tool.startsWith("mcp__") && !worked.includes(tool),
  );
  if (broken.length === 0) return undefined;
  return failure(
    "tool_failed",
    `Every call to ${[...new Set(broken)].join(", ")} failed, so the answer cannot rest on it. Check the server and its credentials; its errors are in the run's transcript.`,
  );
}

export function toolWarnings(calls: ToolCall[]): string[] {
  const worked = toolsWith("ok", calls);
  return [
    ...toolsWith("denied", calls)
      .filter(isRead)
      .map((tool) => `The guard denied a call to ${tool}.`),
    ...toolsWith("error", calls)
      .filter((tool) => !tool.startsWith("mcp__") && !worked.includes(tool))
      .map((tool) => `Every call to ${tool} failed.`),
  ];
}

export function toolsWith(outcome: ToolCall["outcome"], calls: ToolCall[]): string[] {
  return [...new Set(calls.filter((call) => call.outcome === outcome).map(({ tool }) => tool))];
}
