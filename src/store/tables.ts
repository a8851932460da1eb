import type { Generated } from "kysely";
import type { Reason, Status } from "../outcome.ts";
import type { CronPositionsTable } from "./cron-positions.ts";
import type { IncidentsTable } from "./incidents.ts";
import type { LeasesTable } from "./leases.ts";
import type { JobVersionsTable, NodesTable } from "./nodes.ts";
import type { OutboxTable } from "./outbox.ts";
import type { StreamsTable } from "./streams.ts";
import type { WatchedFilesTable, WatchesTable } from "./watched-files.ts";
import type { WebhookLogTable } from "./webhook-log.ts";
import type { WebhookMarksTable } from "./webhook-marks.ts";

// Times are ms since the epoch, money is millionths of a dollar, and flags are 0 or 1: the same in both databases.

export type Trigger = "manual" | "cron" | "watch" | "webhook" | "after";

/** Where a run goes on from when it next starts. Only `agent` costs money. */
export type Stage = "agent" | "render" | "deliver";

/** Why a run is held. `reserved` means that it would fit its budgets but for the caps of running runs. */
export type Hold = "project_budget" | "budget" | "reserved" | "rate" | "account" | "paused" | "config";

/**
 * A `preview` asks the real model and delivers nothing. A `rehearsal` asks the scripted model and delivers nothing.
 * A `demo` run is a rehearsal that does deliver, within the demo's scratch project.
 */
export type Mode = "real" | "preview" | "rehearsal" | "demo";

export interface RunsTable {
  seq: Generated<number>;
  id: string;
  /** The runs of one event, one per item, share this id and the input files stored under it. */
  event: string;
  job: string;
  /** Empty without `for_each`. */
  item: string;
  trigger: Trigger;
  /** One line on what started it. It may hold outside text. */
  summary: string;
  date: string;
  /** How many runs in a row led to this one through files or `after`. */
  depth: number;
  mode: Mode;
  created_at: number;
  status: Status;
  stage: Generated<Stage>;
  hold: Hold | null;
  not_before: Generated<number>;
  /** Counts starts. A process writes to a run only while the attempt is still its own. */
  attempt: Generated<number>;
  /** Automatic retries since a person last asked for this stage. */
  retries: Generated<number>;
  /** The process that is running it or, for a waiting run, the only one that may. */
  owner: string | null;
  /** The version of its job that it was queued, or last started, under. */
  fingerprint: string;
  /** The only node that has its files. Empty if any node will do, as on one machine. */
  node: Generated<string>;
  /** The node that last started it. */
  ran_on: Generated<string>;
  /** The folder that it writes to while it runs. */
  locked_folder: string | null;
  reserved: Generated<number>;
  /** This attempt's prompt may have reached the model. */
  prompted: Generated<number>;
  /** This attempt may have changed something, so it is never repeated unasked. */
  may_write: Generated<number>;
  cancel_requested: Generated<number>;
  started_at: number | null;
  finished_at: number | null;
  reason: Reason | null;
  message: string | null;
  cost: Generated<number>;
  turns: Generated<number>;
  exit_code: number | null;
  session: string | null;
  /** JSON: a list of sentences. */
  warnings: Generated<string>;
  /** JSON: what the preflight saw. */
  guard: string | null;
  /** The hash of what `skip_unchanged` steps printed. */
  prepared_hash: string | null;
  /** Retention has removed its inputs and transcript. */
  pruned: Generated<number>;
}

export type FileKind = "input" | "prepared" | "result" | "rendered" | "out" | "work" | "transcript";

export interface FilesTable {
  /** An event's id for inputs, a run's for the rest. */
  owner: string;
  kind: FileKind;
  name: string;
  content: Buffer;
}

export interface SpendTable {
  /** YYYY-MM-DD, in UTC. */
  day: string;
  job: string;
  item: string;
  cost: number;
}

export interface ToolCallsTable {
  seq: Generated<number>;
  at: number;
  run: string;
  job: string;
  item: string;
  session: string | null;
  tool: string;
  outcome: "ok" | "error" | "denied" | "unfinished";
  rehearsal: number;
}

export interface DeliveryStepsTable {
  run: string;
  /** Names the step by its content, so reordering a job's steps repeats none. */
  step: string;
  state: "started" | "done";
}

/** The files that runs wrote, by absolute path, so that a watcher can tell them from a person's edits. */
export interface WrittenFilesTable {
  path: string;
  /** SHA-256, in hex. */
  hash: string;
  job: string;
  depth: number;
  at: number;
}

export interface SignalsTable {
  seq: Generated<number>;
  at: number;
  /** JSON: a Signal. */
  signal: string;
}

/** Small facts, as JSON under a key: schedule positions, pauses, the breaker. */
export interface FactsTable {
  key: string;
  value: string;
}

/** Totals that outlive retention, for `/metrics`. */
export interface CountersTable {
  name: string;
  job: string;
  label: string;
  total: number;
}

export interface Tables {
  runs: RunsTable;
  files: FilesTable;
  spend: SpendTable;
  tool_calls: ToolCallsTable;
  delivery_steps: DeliveryStepsTable;
  written_files: WrittenFilesTable;
  cron_positions: CronPositionsTable;
  watches: WatchesTable;
  watched_files: WatchedFilesTable;
  signals: SignalsTable;
  facts: FactsTable;
  counters: CountersTable;
  webhook_marks: WebhookMarksTable;
  webhook_log: WebhookLogTable;
  incidents: IncidentsTable;
  streams: StreamsTable;
  outbox: OutboxTable;
  leases: LeasesTable;
  nodes: NodesTable;
  job_versions: JobVersionsTable;
  store_version: { version: number };
}
