import type { Failure } from "../outcome.ts";

export interface ToolCall {
  at: number;
  tool: string;
  outcome: "ok" | "error" | "denied" | "unfinished";
}

export type Interruption = "cancel" | "timeout" | "max_turns" | "auth" | "guard";

export interface Ending {
  /** The CLI's word for it: `success`, `error_max_turns`... An API error is a `success` with `isError`. */
  subtype: string;
  isError: boolean;
  /** The CLI's account of the error. */
  detail: string;
}

export interface ApiFault {
  /** The CLI's word for it: `authentication_failed`, `rate_limit`... */
  kind: string;
  status?: number | undefined;
}

/** What the live CLI said it had loaded. Stored with the run, and shown by `show`. */
export interface GuardReport {
  version: string;
  /** Which credential pays, in words. */
  credential: string;
  /** How to replace that credential, in words. */
  renewal?: string;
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
  /** How the CLI ended, unless we had to terminate it. */
  exitCode?: number;
  exitSignal?: string;
  /** The end of what the CLI wrote there. */
  stderr?: string;
  /** Why we interrupted the agent, if we did. */
  interrupted?: Interruption;
  /** How the CLI said that the last exchange ended. Undefined if it never said. */
  ending?: Ending;
  /** The model API's last error, unless a good reply followed it. */
  apiError?: ApiFault;
  /** Set when a subscription's limit turned a request down. */
  planLimit?: { resetsAt?: number | undefined };
  /** The model that the CLI switched to by itself, when the API refused the job's. */
  fallbackModel?: string;
  /** Background tasks that were not done when the agent answered. */
  unfinishedTasks?: number;
  /** The final answer: the JSON, indented, when the job has a schema. */
  answer?: string;
  /** Where the answer departs from the job's schema. Undefined if the agent gave no structured answer. */
  schemaErrors?: string[];
  toolCalls: ToolCall[];
  /** What the tools told the agent. Kept only for `expect.figures`. */
  toolResults?: string[];
  /** Whether a tool that can change something was let through. */
  wrote: boolean;
  /** Absolute paths that Edit and Write changed. */
  editedFiles: string[];
  /** The CLI's stream, as JSON lines, cut to a bounded size. */
  transcript: string;
}
