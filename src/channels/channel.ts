import type { Project } from "../config/project.ts";
import type { Message } from "./message.ts";

/** What a channel needs, besides its own settings, to send one message. */
export interface Sending {
  project: Project;
  message: Message;
  signal: AbortSignal;
}

export class ChannelError extends Error {
  /** Trying again cannot work until a person changes something. */
  readonly permanent: boolean = false;
  /** The message may have arrived, so another try may repeat it. */
  readonly outcomeUnknown: boolean = false;
  /** Some of its parts or recipients are known to have been served. */
  readonly partial: boolean = false;
  /** In ms: how long the service asked to be left alone. */
  readonly retryAfter: number | undefined;

  constructor(
    message: string,
    traits: Partial<Pick<ChannelError, "permanent" | "outcomeUnknown" | "partial" | "retryAfter">> = {},
  ) {
    super(message);
    Object.assign(this, traits);
  }
}
