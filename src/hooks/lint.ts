import type { Job } from "../config/job.ts";
import { offeredTools } from "../config/rights.ts";
import { mcpToolName } from "../config/tool-schema.ts";
import { formatDuration, SECOND } from "../time.ts";
import { EVENTS } from "./events.ts";
import { error, type Finding, warning } from "./finding.ts";
import type { Hook } from "./hooks-file.ts";
import { lintMatcher } from "./lint-matcher.ts";

/** What can be told of a hook without running it. */
export function lintHook(hook: Hook, job: Job): Finding[] {
  return [...lintMatcher(hook, offeredTools(job)), ...lintHandler(hook, job), ...lintTiming(hook, job)];
}

function* lintHandler(hook: Hook, job: Job): Generator<Finding> {
  const { event, handler, path } = hook;
  if (handler.type === "agent") {
    yield error(path, "an agent hook ignores both the turn cap and the dollar cap. Use a command hook.");
    return;
  }
  if (handler.type !== "command" && EVENTS[event].grants) {
    yield error(
      path,
      `${event} takes only command hooks: an answer here can widen the job's rights, and only a command's is filtered`,
    );
    return;
  }
  if (EVENTS[event].guards) yield* lintGuard(hook);
  if (handler.type === "prompt") {
    yield warning(
      path,
      "a prompt hook calls a model each time. That counts toward limits.usd, not limits.turns.",
    );
  }
  if (handler.type === "http") {
    yield warning(
      path,
      `the event, with any file contents in it, goes unredacted to ${new URL(handler.url).origin}`,
    );
    if (handler.allowedEnvVars?.length) {
      yield error(
        [...path, "allowedEnvVars"],
        "this would send out the CLI's environment, which holds its credential",
      );
    }
  }
  if (handler.type === "mcp_tool" && !offeredTools(job).includes(mcpToolName(handler.server, handler.tool))) {
    yield error(path, `the job does not list the tool "${handler.tool}" under mcp.${handler.server}`);
  }
}

function* lintGuard({ handler, path }: Hook): Generator<Finding> {
  if (handler.type === "prompt" || handler.type === "agent") {
    yield warning(path, "a model's judgement is no guard: the text that it reads can talk it round");
  } else if (handler.onFailure !== "block") {
    yield error(
      path,
      'if this guard is missing, crashes or times out, it lets all through. Add "onFailure": "block".',
    );
  }
  if (handler.type === "command" && handler.async) {
    yield error([...path, "async"], "nothing waits for an async hook, so it cannot block");
  }
  if (handler.once) yield error([...path, "once"], "a guard that runs once lets the second try through");
}

function* lintTiming({ event, handler: { timeout }, path }: Hook, job: Job): Generator<Finding> {
  if (event === "SessionEnd") {
    yield warning(path, "it gets 1.5 s, and nothing at all if the run is killed. Use a `deliver` step.");
  }
  if (timeout && timeout * SECOND > job.limits.time) {
    const limit = formatDuration(job.limits.time);
    yield warning(
      [...path, "timeout"],
      `a timeout is in seconds, and ${timeout} is past the job's limit of ${limit}`,
    );
  }
}
