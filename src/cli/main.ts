import { CommanderError } from "commander";
import { codeOf, messageOf, Refusal, UsageError } from "../errors.ts";
import { redact } from "../redaction.ts";
import { printable } from "../terminal.ts";
import { createProgram } from "./program.ts";

// A reader that has gone, as with `runleash journal | head`, is no reason to drop a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = explain(error);
  });

/** Tells the user what went wrong, and returns the exit code. */
function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const code = codeOf(error);
  if (code === "EPIPE") return 0;
  const isForeseen = error instanceof UsageError || error instanceof Refusal || code !== undefined;
  const text = !isForeseen && error instanceof Error ? (error.stack ?? error.message) : messageOf(error);
  process.stderr.write(`${printable(redact(text))}\n`);
  return error instanceof UsageError ? 2 : 1;
}
