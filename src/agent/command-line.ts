import type { Job } from "../config/job.ts";
import { builtInTools } from "../config/rights.ts";
import { allowRules } from "./rules.ts";

export interface CommandLineFiles {
  settings: string;
  systemPrompt: string;
  inputs: string;
}

/** The only place where the CLI's arguments are made. They hold no secret, no prompt and no outside text. */
export function commandLine(job: Job, files: CommandLineFiles, schema?: object): string[] {
  const allowed = allowRules(job);
  return [
    ["--print", "--verbose"],
    ["--input-format", "stream-json"],
    ["--output-format", "stream-json"],
    ["--model", job.model],

    ["--max-turns", String(job.limits.turns)],
    ["--max-budget-usd", String(job.limits.usd)],
    ["--allowedTools", ...(allowed.length > 0 ? allowed : [""])],
    ["--settings", files.settings],

    // --allowedTools approves tools; only this takes the others away.
    ["--tools", builtInTools(job).join(",")],
    // Ignores the user's and the folder's settings and CLAUDE.md, and confines the file tools.
    ["--restricted"],
    ["--permission-mode", "dontAsk"],
    ["--strict-mcp-config"],
    ["--disable-slash-commands"],
    ["--no-session-persistence"],

    ["--add-dir", files.inputs],
    ["--system-prompt-file", files.systemPrompt],
    schema ? ["--json-schema", JSON.stringify(schema)] : [],
  ].flat();
}
