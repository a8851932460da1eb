import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import { failure, type Outcome } from "../outcome.ts";
import type { Runtime } from "../runtime.ts";
import { Unreachable } from "../store/db.ts";
import { type Run, runningRuns } from "../store/runs.ts";
import { SECOND } from "../time.ts";
import type { Claimant } from "./admission.ts";
import { concludeAttempt } from "./conclude.ts";
import { Line } from "./line.ts";
import type { Member } from "./member.ts";
import { CANCELLED, interruption } from "./recovery.ts";

/** Takes a run through its stages. When `signal` aborts, its reason is the outcome to return. */
export type Execute = (runtime: Runtime, run: Run, signal: AbortSignal) => Promise<Outcome>;

export interface AttemptOptions {
  execute: Execute;
  mayRetry: boolean;
  /** `run` is undefined if another process concluded the attempt first. */
  onConcluded(run: Run | undefined, attempt: Run): void;
}

/** The runs that this process is running now. */
export class Attempts {
  private readonly active = new Map<Run, { abort: AbortController; ended: Promise<void> }>();
  private givingUp = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly member: Member,
    private readonly options: AttemptOptions,
  ) {}

  get size(): number {
    return this.active.size;
  }

  has({ id, attempt }: Run): boolean {
    return [...this.active.keys()].some((run) => run.id === id && run.attempt === attempt);
  }

  /** `project` is the one that admitted the run, whatever a reload has brought since. */
  begin(run: Run, project: Project): void {
    const abort = new AbortController();
    const runtime = { ...this.runtime, project, db: this.member.db };
    const ended = this.member
      .supervise(run, abort, () => this.options.execute(runtime, run, abort.signal))
      .catch((error) =>
        failure("crash", `runleash could not go on with the run: ${messageOf(error)}`, { transient: true }),
      )
      .then((outcome) => this.conclude(run, outcome))
      .then((concluded) => {
        this.active.delete(run);
        this.options.onConcluded(concluded, run);
      });
    this.active.set(run, { abort, ended });
  }

  /** Stops the runs that someone has cancelled, or that the store no longer gives to this process. */
  async obeyStore(): Promise<void> {
    if (this.active.size === 0) return;
    const stored = await runningRuns(this.runtime.db);
    for (const [run, { abort }] of this.active) {
      const current = stored.find(({ id, attempt }) => id === run.id && attempt === run.attempt);
      if (!current) abort.abort(interruption("another process took it over"));
      else if (current.cancel_requested) abort.abort(CANCELLED);
    }
  }

  /** For a process that is about to exit. */
  abortAll(outcome: Outcome): void {
    this.givingUp = true;
    this.member.stopWaiting();
    for (const { abort } of this.active.values()) abort.abort(outcome);
  }

  async ended(): Promise<void> {
    await Promise.all([...this.active.values()].map(({ ended }) => ended));
  }

  /** An outcome that the store cannot take now, on a full disk say, is kept until it can. */
  private async conclude(run: Run, outcome: Outcome): Promise<Run | undefined> {
    for (;;) {
      try {
        return await concludeAttempt(this.member.db, this.runtime.project, run, outcome, {
          mayRetry: this.options.mayRetry,
        });
      } catch (error) {
        reportStoreFailure(this.runtime, error);
        if (this.givingUp) return undefined;
        await sleep(SECOND);
      }
    }
  }
}

export function claimantFor(
  member: Member,
  attempts: Attempts,
  role: Pick<Claimant, "attended" | "demo">,
): Claimant {
  const hasBegun = (run: Run) => attempts.has(run);
  return {
    ...role,
    owner: member.id,
    survey: member.survey,
    hasBegun,
    lastStarts: new Map(),
    line: new Line(),
  };
}

export function reportStoreFailure({ nudges }: Runtime, error: unknown): void {
  // A short outage does no harm, and the lease tells of a long one.
  if (error instanceof Unreachable) return;
  nudges.emit("unstorable", {
    kind: "problem",
    subject: "store",
    cause: "failing",
    title: "runleash cannot write to its store",
    detail: `${messageOf(error)}. Free some disk space, or bring the database back. Runs wait meanwhile, and nothing accepted is lost.`,
  });
}
