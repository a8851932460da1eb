import type { Failure } from "../outcome.ts";

export interface ToolCall {
  at: number;
  tool: string;
  outcome: "ok" | "error" | "denied" | "unfinished";
}

/** What the live CLI said it had loaded. Stored with the run, and shown by `show`. */
export interface GuardReport {
  version: string;
  /** Which credential pays, in words. */
  credential: string;
  tools: string[];
  /** How many deny rules are in force. */
  denyRules: number;
  hooks: string[];
  sandbox: boolean;
  /** Every tool that each server offers, listed by the job or not. */
  mcp: Record<string, { name: string; destructive: boolean }[]>;
}

/** What is known of an agent's session so far. */
export interface Evidence {
  /** Set when the preflight or the init event ended the run. */
  refusal?: Failure;
  guard?: GuardReport;
  session?: string;
  /** Whether the prompt was sent. If not, the run cost nothing. */
  prompted: boolean;
  /** Undefined when the CLI ended without saying. */
  usd?: number;
  turns: number;
  exitCode?: number;
  /** The final answer: the JSON, indented, when the job has a schema. */
  answer?: string;
  toolCalls: ToolCall[];
  /** Whether a tool that can change something was let through. */
  wrote: boolean;
  /** Absolute paths that Edit and Write changed. */
  editedFiles: string[];
  /** The CLI's stream, as JSON lines, cut to a bounded size. */
  transcript: string;
}
