import type { Job } from "../config/job.ts";
import type { Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import type { Evidence, GuardReport, ToolCall } from "../verdict/evidence.ts";

/** Outside text, as a file in the run's inputs folder. */
export interface AgentInput {
  /** Our own words for it, such as "the webhook's body". */
  label: string;
  /** A file in a subfolder has a name from outside, which is kept out of the message. */
  path: string;
}

export interface AgentRequest {
  project: Project;
  job: Job;
  /** Placeholders' values, `item.*` among them. */
  values: Values;
  folders: {
    workdir: string;
    /** Readable by the agent. */
    inputs: string;
    /** Out of the agent's reach: for the settings file, the MCP config and the like. */
    private: string;
  };
  /** The prompt file, filled in. It holds no outside text. */
  prompt: string;
  inputs: AgentInput[];
  /** Marks every process of this attempt, so that they can be found again after a crash. */
  tag: string;
  /** The scripted model's URL. With it, no real credential is used. */
  rehearsalUrl?: string | undefined;
  /** Interrupts the agent. */
  signal: AbortSignal;
  /** Awaited once the guard is verified; the prompt is sent only after it resolves. */
  beforePrompt(guard: GuardReport): Promise<void>;
  onProgress(progress: Progress): void;
  /** Called on each answer that the CLI ends well. Returns a repair message, or undefined to end the session. */
  review(evidence: Evidence): Promise<string | undefined>;
}

export interface Progress {
  session?: string | undefined;
  turns: number;
  /** So far, as well as it is known. */
  usd?: number | undefined;
  /** Given once for each call, when its outcome is known. */
  toolCall?: ToolCall;
}

/** What it takes to start the CLI and verify its guard. */
export type AgentSetup = Omit<AgentRequest, "prompt" | "inputs" | "beforePrompt" | "onProgress" | "review">;
