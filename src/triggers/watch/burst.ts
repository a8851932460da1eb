import pDebounce from "p-debounce";
import type { WatchTrigger } from "../../config/watch-schema.ts";

/** Node's timers can fire a little early by the clock. */
const TIMER_SLACK = 3;

const LONG_AGO = Number.NEGATIVE_INFINITY;

/** The files that have stirred since the job last heard of them, and when it is time to tell it. */
export class Burst {
  private readonly files = new Map<string, { first: number; last: number }>();
  private readonly ended = new AbortController();
  private debounced: (() => Promise<void>) | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private lastStir = 0;
  private isOverdue = false;

  constructor(
    private readonly timing: Pick<WatchTrigger, "debounce" | "max_wait">,
    private readonly onDue: () => void,
  ) {}

  add(paths: string[]): void {
    if (paths.length === 0) return;
    const now = performance.now();
    for (const path of paths) this.files.set(path, { first: this.files.get(path)?.first ?? now, last: now });
    this.lastStir = now;
    this.arm();
  }

  /** The burst is over, or has gone on for `max_wait`. */
  get isDue(): boolean {
    return this.files.size > 0 && (this.isOverdue || hasPassed(this.timing.debounce, this.lastStir));
  }

  get paths(): string[] {
    return [...this.files.keys()];
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  isQuiet(path: string): boolean {
    return hasPassed(this.timing.debounce, this.files.get(path)?.last);
  }

  hasWaited(path: string, wait: number): boolean {
    return hasPassed(wait, this.files.get(path)?.first);
  }

  /** Ends this burst. The files that were not `taken`, and those `putBack`, start the next one. */
  finish(taken: string[], putBack: string[]): void {
    for (const path of taken) this.files.delete(path);
    for (const path of putBack) this.files.set(path, { first: LONG_AGO, last: LONG_AGO });
    this.clearTimers();
    if (this.files.size > 0) this.arm();
  }

  stop(): void {
    this.ended.abort();
    this.clearTimers();
  }

  private arm(): void {
    const { signal } = this.ended;
    if (signal.aborted) return;
    this.debounced ??= pDebounce(this.onDue, this.timing.debounce, { signal });
    // It rejects only when stopped.
    this.debounced().catch(() => {});
    this.deadline ??= setTimeout(
      () => {
        this.isOverdue = true;
        this.onDue();
      },
      Math.max(this.timing.max_wait, this.timing.debounce),
    );
  }

  private clearTimers(): void {
    clearTimeout(this.deadline);
    this.deadline = undefined;
    // p-debounce keeps a promise for each call until it fires, which under a steady stream is never.
    this.debounced = undefined;
    this.isOverdue = false;
  }
}

function hasPassed(wait: number, since = LONG_AGO): boolean {
  return performance.now() - since >= wait - TIMER_SLACK;
}
