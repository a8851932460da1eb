export interface HookEvent {
  /** When it fires and what a hook can do then, for `vet` to say. */
  meaning: string;
  /** Its matcher is tried against tool names. */
  onTools?: true;
  /** A hook here can stop the thing from happening, so it must not fail open. */
  guards?: true;
  /** The CLI ignores a matcher here. */
  unmatched?: true;
  /** An answer here can approve a call or start a turn, and only a command's answer can be filtered. */
  grants?: true;
}

const TABLE = {
  PreToolUse: { meaning: "before a tool call; exit 2 blocks it", onTools: true, guards: true, grants: true },
  PostToolUse: { meaning: "after a tool call; it can report back, but cannot undo", onTools: true },
  PostToolUseFailure: { meaning: "after a tool call that failed", onTools: true },
  PostToolBatch: { meaning: "after a turn's tool calls; it cannot undo them", unmatched: true },
  UserPromptSubmit: {
    meaning: "before the prompt; exit 2 blocks it, and stdout joins the context",
    guards: true,
    unmatched: true,
  },
  SessionStart: { meaning: "when the CLI starts, also for `check`; stdout joins the context", grants: true },
  Stop: { meaning: "when the agent has answered; exit 2 makes it go on", unmatched: true },
  StopFailure: { meaning: "when an API error ends the turn" },
  PreCompact: { meaning: "before the conversation is compacted" },
  PostCompact: { meaning: "after the conversation is compacted" },
  SessionEnd: { meaning: "when the CLI exits" },
} satisfies Record<string, HookEvent>;

export type EventName = keyof typeof TABLE;

/** The events that a job may hook. The CLI's others grant rights, or never fire in an unattended run. */
export const EVENTS: Record<EventName, HookEvent> = TABLE;

export const EVENT_NAMES = Object.keys(EVENTS) as EventName[];
