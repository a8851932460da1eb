// Faults of the guard that no preflight can show, because the CLI tells of them only in its stream.
import type { Job } from "../config/job.ts";
import { builtInTools, offeredTools } from "../config/rights.ts";
import type { CliEvent, InitEvent } from "./events.ts";
import { WHERE_TO_LOOK } from "./guard-faults.ts";
import { ANSWER_TOOL } from "./result-schema.ts";

/** The CLI sets the sandbox up for each command. When that fails, it looks like any failed command. */
const SANDBOX_FAILED = /^(?:Exit code \d+\n)?((?:Sandbox is required but failed|bwrap: ).{0,200})/;

export function eventFault(job: Job, event: CliEvent): string | undefined {
  if (event.type === "system" && event.subtype === "init") return initFault(job, event);
  const complaint = builtInTools(job).includes("Bash") ? sandboxComplaint(event) : undefined;
  return (
    complaint &&
    `Bash needs the sandbox, which cannot start here. On Linux, install bubblewrap and socat, and let this user make user namespaces.\n${complaint}`
  );
}

/** The init event is the CLI's only word on the tools that it offers, and it comes after the prompt. */
function initFault(job: Job, { tools, plugins }: InitEvent): string | undefined {
  const expected = [...offeredTools(job), ...(job.expect.schema ? [ANSWER_TOOL] : [])];
  const extra = tools.filter((tool) => !expected.includes(tool));
  const missing = expected.filter((tool) => !tools.includes(tool));
  const plugin = plugins.find(({ path }) => path !== "builtin");
  if (extra.length > 0)
    return `The CLI offered ${extra.join(", ")}, which the job does not list. ${WHERE_TO_LOOK}`;
  if (missing.length > 0) return `The CLI did not offer ${missing.join(", ")}. ${WHERE_TO_LOOK}`;
  return (
    plugin &&
    `The CLI loaded the plugin ${plugin.name}, which could approve what the guard denies. ${WHERE_TO_LOOK}`
  );
}

function sandboxComplaint(event: CliEvent): string | undefined {
  if (event.type === "result" && event.startup_failure_reason === "sandbox_required_unavailable") {
    // The rest advises turning the sandbox off.
    return event.errors?.[0]?.split(" · ")[0] ?? event.startup_failure_reason;
  }
  if (event.type !== "user") return undefined;
  const errors = event.message.content.flatMap((block) =>
    block.type === "tool_result" && block.is_error ? (block.content ?? []) : [],
  );
  return errors.map(({ text }) => SANDBOX_FAILED.exec(text)?.[1]).find(Boolean);
}
