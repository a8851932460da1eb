import type { Log, Service } from "../../runtime.ts";
import { MINUTE, SECOND } from "../../time.ts";
import { Roots } from "./roots.ts";
import type { Tree } from "./tree.ts";
import type { Watch } from "./watch.ts";

/** Some writes raise no event, as through a hard link or a memory map. */
export const SWEEP_EVERY = 10 * MINUTE;

const SHORTEST_PAUSE = 50;
const LONGEST_POLL = 2 * SECOND;

/** However large the tree, scanning it again and again takes at most a tenth of the time. */
const PAUSE_PER_SCAN = 9;

/** Finds out which of a job's files have stirred: from the system's hints where it can, or else by polling. */
export class Lookout {
  readonly roots: Roots;
  /** The error with which the system refused another watch. */
  exhausted: string | undefined;
  private hints: Service | undefined;
  private source: "none" | "hints" | "polling" = "none";
  private readonly hinted = new Set<string>();
  private scan: "unneeded" | "wanted" | "due" = "unneeded";
  private scanTimer: NodeJS.Timeout | undefined;
  private lastScan = { at: performance.now(), took: 0 };

  constructor(
    private readonly watch: Watch,
    private readonly tree: Tree,
    private readonly log: Log,
    private readonly wake: () => void,
  ) {
    this.roots = new Roots(tree);
  }

  /** Starts to look out. Whatever happened before is for the caller to scan for. */
  async open(): Promise<void> {
    await this.hints?.stop();
    this.roots.survey();
    const { job, trigger } = this.watch;
    const isOnNetwork = !trigger.poll && this.roots.areOnNetwork;
    if (isOnNetwork) this.log.info(`${job.name}: its files are on a network disk, so they are polled`);
    this.source = trigger.poll || isOnNetwork || this.exhausted ? "polling" : "hints";
    if (this.source === "polling") return this.wantScan();
    const { startHints } = await import("./hints.ts");
    this.hints = await startHints(this.tree.selection, this.roots.watchable, {
      file: (path) => {
        this.hinted.add(path);
        this.wake();
      },
      anywhere: () => this.wantScan(),
      exhausted: (code) => {
        this.exhausted = code;
        this.source = "none";
        this.wake();
      },
    });
  }

  checkRoots(): void {
    if (this.roots.survey()) this.reopen();
  }

  /** The files that may have changed since the last call. With `thorough`, a scan that is wanted does not wait. */
  async collect(thorough: boolean): Promise<string[]> {
    if (this.source === "none") {
      await this.open();
      this.scan = "due";
    }
    const hinted = [...this.hinted];
    this.hinted.clear();
    // A hint counts even if the stamp is the same: two writes can fall within one tick of the disk's clock.
    for (const path of hinted) this.tree.look(path);
    const isSweepDue = performance.now() - this.lastScan.at >= SWEEP_EVERY;
    const mustScan = this.scan === "due" || (this.scan === "wanted" && thorough) || isSweepDue;
    return mustScan ? hinted.concat(await this.scanNow()) : hinted;
  }

  async stop(): Promise<void> {
    await this.hints?.stop();
    clearTimeout(this.scanTimer);
    this.scan = "due";
  }

  private reopen(): void {
    this.source = "none";
    // At once: chokidar shares a folder's handle among jobs, and all must let go of a dead one before any reopens.
    this.hints?.stop().catch(() => {});
    this.wake();
  }

  private async scanNow(): Promise<string[]> {
    clearTimeout(this.scanTimer);
    this.scan = "unneeded";
    const at = performance.now();
    const unreachable = this.tree.unreachable.size;
    const differing = await this.tree.scan();
    // A folder that could not be read could not be watched either, and chokidar does not try it again.
    if (this.source === "hints" && this.tree.unreachable.size < unreachable) this.reopen();
    this.lastScan = { at, took: performance.now() - at };
    if (this.source === "polling") this.wantScan();
    return differing;
  }

  wantScan(): void {
    if (this.scan !== "unneeded") return;
    this.scan = "wanted";
    const interval = this.source === "polling" ? Math.min(this.watch.trigger.debounce, LONGEST_POLL) : 0;
    const pause = Math.max(interval, SHORTEST_PAUSE, this.lastScan.took * PAUSE_PER_SCAN);
    this.scanTimer = setTimeout(() => {
      this.scan = "due";
      this.wake();
    }, pause);
  }
}
