import type { Job } from "../config/job.ts";
import type { Runtime, Service } from "../runtime.ts";
import { hasWatches } from "../store/watched-files.ts";
import { startOverdueCheck } from "../triggers/cron/overdue.ts";
import { startScheduler } from "../triggers/cron/scheduler.ts";
import { Services } from "./services.ts";

/** Keeps the triggers in step with the project. A kind that no job uses is never loaded. */
export class Triggers implements Service {
  lastTick = () => Date.now();
  webhookUrl: string | undefined;
  /** The listener outlives reloads, so that no delivery finds the port closed. */
  private readonly lasting: Services;
  /** These keep their positions in the store, so a restart misses nothing. */
  private readonly restarted: Services;

  constructor(
    private readonly runtime: Runtime,
    private readonly health: () => Promise<string | undefined>,
  ) {
    this.lasting = new Services(runtime.log);
    this.restarted = new Services(runtime.log);
  }

  async start(): Promise<void> {
    const { runtime, health } = this;
    const isUsed = (kind: keyof Job["on"]) => [...runtime.project.jobs.values()].some(({ on }) => on[kind]);
    await this.restarted.stop();
    this.lastTick = this.restarted.add(await startScheduler(runtime)).lastTick;
    this.restarted.add(await startOverdueCheck(runtime));
    // Also once the last watch is gone, so that its files and its alerts are forgotten.
    if (isUsed("watch") || (await hasWatches(runtime.db))) {
      const { startWatchers } = await import("../triggers/watch/watcher.ts");
      this.restarted.add(await startWatchers(runtime));
    }
    if (isUsed("webhook") && !this.webhookUrl) {
      const { startWebhooks } = await import("../triggers/webhook/listener.ts");
      this.webhookUrl = this.lasting.add(await startWebhooks(runtime, { health })).url;
    }
  }

  async stop(): Promise<void> {
    await this.lasting.stop();
    await this.restarted.stop();
  }
}
