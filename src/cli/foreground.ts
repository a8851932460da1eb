import type { Progress } from "../agent/request.ts";
import { formatUsd } from "../money.ts";
import type { ForegroundOptions } from "../operations/foreground.ts";
import type { RunView } from "../operations/runs.ts";
import { runLabel } from "../outcome.ts";
import { isRehearsal, type Run } from "../store/runs.ts";
import { printable } from "../terminal.ts";
import { effortOf, outcomeOf, printAside, styled } from "./output.ts";

const CLEAR_LINE = "\r\u001b[2K";

/** Shows progress while `work` runs, and turns Ctrl-C into a cancellation that still books the cost. */
export async function withProgress<Result>(
  work: (options: ForegroundOptions) => Promise<Result>,
): Promise<Result> {
  const interrupt = new AbortController();
  const cancel = () => interrupt.abort();
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, cancel);
  try {
    return await work({ signal: interrupt.signal, onProgress: showProgress });
  } finally {
    for (const signal of signals) process.off(signal, cancel);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

function showProgress(run: Run, { turns, usd, toolCall }: Progress): void {
  const parts = [
    `turn ${turns}`,
    toolCall && `${toolCall.tool}${toolCall.outcome === "ok" ? "" : ` (${toolCall.outcome})`}`,
    isRehearsal(run.mode) ? "rehearsal" : usd !== undefined && formatUsd(usd),
  ];
  const line = printable(`${runLabel(run)}: ${parts.filter(Boolean).join(", ")}`);
  // The cursor goes back to the start, so whatever is printed next takes the line over.
  if (process.stderr.isTTY)
    process.stderr.write(`${CLEAR_LINE}${line.slice(0, (process.stderr.columns || 80) - 1)}\r`);
  else if (toolCall) printAside(line);
}

/** Says how each run ended, and sets the exit code. */
export function reportEndings(runs: RunView[]): void {
  for (const run of runs) {
    printAside(`${runLabel(run)} `, outcomeOf(run), styled("dim", `, ${effortOf(run)}, run ${run.id}`));
    for (const warning of run.warnings) printAside(styled("yellow", `  warning: ${warning}`));
    if (run.message) printAside(run.message.replace(/^/gm, "  "));
    if (run.status === "awaiting_approval") printAside(`  Deliver it with: runleash approve ${run.id}`);
  }
  if (runs.some(({ status }) => ["failed", "cancelled", "queued", "held"].includes(status)))
    process.exitCode = 1;
}
