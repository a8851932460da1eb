import { resolve } from "node:path";
import type { Job } from "../config/job.ts";
import { builtInTools, writingTools } from "../config/rights.ts";
import { EDIT_TOOLS } from "../config/tool-schema.ts";
import type { ToolCall } from "../verdict/evidence.ts";
import { ANSWER_TOOL } from "./result-schema.ts";

const MOST_RESULT_TEXT = 32 * 2 ** 20;
const LONGEST_NAME = 128;
const HIDDEN_TOOL = "<tool_use_error>Error: No such tool available";
/** The CLI puts a result that is too large in a file, and tells the agent to read that. */
const SPILLED = /^Error: result \(.{1,60}\) exceeds maximum allowed tokens/;

interface Entry {
  call: ToolCall;
  file?: string | undefined;
  refused?: boolean;
}

/** Follows each tool call from the model's request to its outcome. */
export class ToolLog {
  /** For `expect.figures`. */
  readonly results: string[] = [];
  private readonly entries = new Map<string, Entry>();
  private resultSize = 0;

  constructor(
    private readonly job: Job,
    private readonly workdir: string,
    private readonly onSettled: (call: ToolCall) => void,
  ) {}

  get calls(): ToolCall[] {
    return [...this.entries.values()].map(({ call }) => call);
  }

  /** A write that erred or never ended may still have changed something. */
  get wrote(): boolean {
    const writers = writingTools(this.job);
    return this.calls.some(({ tool, outcome }) => outcome !== "denied" && writers.includes(tool));
  }

  get editedFiles(): string[] {
    const edited = [...this.entries.values()].flatMap(({ call: { tool, outcome }, file }) =>
      file && EDIT_TOOLS.includes(tool) && (outcome === "ok" || outcome === "unfinished")
        ? resolve(this.workdir, file)
        : [],
    );
    return [...new Set(edited)];
  }

  begin(id: string, name: string, file?: string): void {
    if (this.entries.has(id) || (name === ANSWER_TOOL && this.job.expect.schema)) return;
    // The model can ask for any name, and names reach the journal and alerts.
    const tool = name.slice(0, LONGEST_NAME).replace(/[^\w.-]/g, "?");
    this.entries.set(id, { call: { at: Date.now(), tool, outcome: "unfinished" }, file });
  }

  /** The CLI says so before the result, beside it or in its last event, depending on who refused. */
  refuse(id: string): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    entry.refused = true;
    if (entry.call.outcome !== "unfinished") entry.call.outcome = "denied";
  }

  settle(id: string, text: string, isError: boolean): void {
    const entry = this.entries.get(id);
    if (entry?.call.outcome !== "unfinished") return;
    const { call } = entry;
    const unseen = SPILLED.test(text) && !builtInTools(this.job).includes("Read");
    if (entry.refused || (isError && text.startsWith(HIDDEN_TOOL))) call.outcome = "denied";
    else call.outcome = isError || unseen ? "error" : "ok";
    // A command that exits 1 still says something true, as a failing test suite does.
    if (call.outcome === "ok" || (call.outcome === "error" && call.tool === "Bash"))
      this.keep(call.tool, text);
    this.onSettled(call);
  }

  /** Reports the calls that will now never have a result. */
  close(): void {
    for (const { call, refused } of this.entries.values()) {
      if (call.outcome !== "unfinished") continue;
      if (refused) call.outcome = "denied";
      this.onSettled(call);
    }
  }

  private keep(tool: string, text: string): void {
    // What Edit and Write answer is the agent's own text, and Read's line numbers are no one's figures.
    if (!this.job.expect.figures || EDIT_TOOLS.includes(tool) || this.resultSize > MOST_RESULT_TEXT) return;
    this.results.push(tool === "Read" ? text.replace(/^ *\d+\t/gm, "") : text);
    this.resultSize += text.length;
  }
}
