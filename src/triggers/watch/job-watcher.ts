import { messageOf } from "../../errors.ts";
import { type Loop, startLoop } from "../../loop.ts";
import type { Runtime } from "../../runtime.ts";
import { busyJobs } from "../../store/trigger-runs.ts";
import { problemReporter, type Report } from "../problem-reporter.ts";
import { takeUpWatch } from "./baseline.ts";
import { Burst } from "./burst.ts";
import { findChanges } from "./changes.ts";
import { dispatch } from "./dispatch.ts";
import { Lookout, SWEEP_EVERY } from "./lookout.ts";
import { describeTroubles, LONGEST_ABSENCE, LONGEST_WRITE, storeProblem } from "./problems.ts";
import { type SelectionRules, selectFiles } from "./selection.ts";
import { Tree } from "./tree.ts";
import { subjectOf, type Watch } from "./watch.ts";

/** Nobody edits a larger file every second: if it is still changing at `max_wait`, it is still arriving. */
const LARGEST_EDITED = 2 ** 20;

/** Turns the changes to one job's files into its runs. */
export class JobWatcher {
  /** Changes are due, and a run of the job must end first. */
  isWaiting = false;
  readonly lookout: Lookout;
  private readonly tree: Tree;
  private readonly burst: Burst;
  private readonly report: Report;
  private loop: Loop | undefined;
  /** Changes that start no run by themselves, and go with the next one. */
  private kept: string[] = [];
  /** Unknown until the changes found at the start have been judged. */
  private stalled: { looping: string[]; restless: string[] } | undefined;

  constructor(
    private readonly runtime: Runtime,
    readonly watch: Watch,
    private readonly rules: SelectionRules,
  ) {
    const wake = () => this.loop?.wake();
    this.tree = new Tree(selectFiles(watch.projectRoot, rules));
    this.lookout = new Lookout(watch, this.tree, runtime.log, wake);
    this.burst = new Burst(watch.trigger, wake);
    this.report = problemReporter(runtime, subjectOf(watch.key));
  }

  async start(before: SelectionRules | undefined): Promise<void> {
    const { db, log, nudges } = this.runtime;
    const { name } = this.watch.job;
    await this.lookout.open();
    const stirred = await takeUpWatch(db, this.watch, this.tree, { now: this.rules, before });
    this.burst.add(stirred);
    if (stirred.length === 0) this.stalled = { looping: [], restless: [] };
    for (const path of this.lookout.roots.missingFor(0)) log.warn(`${name}: waiting for ${path} to exist`);
    this.loop = startLoop(`watching for ${name}`, SWEEP_EVERY, log, () =>
      this.takeTurn().catch((error) => {
        nudges.emit("unstorable", storeProblem(messageOf(error)));
        throw error;
      }),
    );
  }

  release(): void {
    this.isWaiting = false;
    this.loop?.wake();
  }

  /** For what no event announces: a replaced folder, a long absence, a read or a write worth another try. */
  check(): void {
    this.lookout.checkRoots();
    if (this.burst.paths.length === 0) this.burst.add([...this.tree.unreadable.keys()]);
    if (this.tree.unreachable.size > 0) this.lookout.wantScan();
    if (this.burst.isDue || this.lookout.roots.missingSince.size > 0) this.loop?.wake();
  }

  async stop(): Promise<void> {
    await this.loop?.stop();
    this.burst.stop();
    await this.lookout.stop();
  }

  private async takeTurn(): Promise<void> {
    const isDue = () => this.burst.isDue && !this.isWaiting;
    this.burst.add(await this.lookout.collect(isDue()));
    if (isDue()) await this.handOver();
    const { roots } = this.lookout;
    const problems = describeTroubles(this.watch, {
      links: [...roots.links],
      missing: roots.missingFor(LONGEST_ABSENCE),
      unreadable: [...this.tree.unreachable, ...this.tree.unreadable],
      looping: this.stalled?.looping ?? [],
      restless: this.stalled?.restless ?? [],
    });
    // A restart alone cures nothing, so a recovery waits until all is known to be well.
    if (problems.length > 0 || (this.stalled && roots.missingSince.size === 0)) await this.report(problems);
  }

  private async handOver(): Promise<void> {
    const { burst, tree, watch, runtime } = this;
    this.isWaiting = (await busyJobs(runtime.db, watch.key.machine, [watch.job.name])).size > 0;
    if (this.isWaiting) return;
    const ready = burst.paths.filter(
      (path) =>
        burst.isQuiet(path) ||
        (burst.hasWaited(path, watch.trigger.max_wait) && tree.sizeOf(path) <= LARGEST_EDITED),
    );
    const paths = [...ready, ...this.kept.filter((path) => !burst.has(path))].sort();
    const found = await findChanges(runtime.db, watch, tree, paths);
    const { outcome, kept } = await dispatch(runtime, watch, found);
    this.isWaiting = outcome === "busy";
    if (this.isWaiting) return;
    burst.finish(ready, found.overflow);
    for (const path of found.stirring) tree.look(path);
    burst.add(found.stirring);
    this.kept = [...kept, ...found.away];
    this.stalled = {
      looping: outcome === "loop" ? kept : [],
      restless: burst.paths.filter((path) => burst.hasWaited(path, LONGEST_WRITE) && !burst.isQuiet(path)),
    };
  }
}
