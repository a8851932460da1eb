import type { EventEmitter } from "node:events";
import type { Project } from "./config/project.ts";
import type { Db } from "./store/db.ts";
import type { Signal } from "./store/signals.ts";

export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** Nudges within one process. The store is the truth: other processes find the same news by polling. */
export interface Nudges {
  /** Runs were queued, or a hold was lifted. */
  queued: [];
  /** A run of this job stopped running. */
  settled: [job: string];
  /** Signals were stored. */
  signalled: [];
  /** A problem that the store cannot hold, because the store itself is failing. */
  unstorable: [Signal];
}

/** What every part works with. A reload replaces `project`, so read it when needed and keep no copy. */
export interface Runtime {
  project: Project;
  readonly db: Db;
  readonly log: Log;
  readonly nudges: EventEmitter<Nudges>;
}

/** A background part. `stop` resolves once its work has ended, and is harmless when called twice. */
export interface Service {
  stop(): Promise<void>;
}
