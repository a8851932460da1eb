import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import { startLoop } from "../loop.ts";
import type { Runtime, Service } from "../runtime.ts";
import { otherNodes } from "../store/nodes.ts";
import { findAlertWork, hurry, keepOnlyChannels } from "../store/outbox.ts";
import type { Signal } from "../store/signals.ts";
import { SECOND } from "../time.ts";
import { rememberClientChannels } from "./client-channels.ts";
import { withDeadline } from "./deadline.ts";
import { takeInNews } from "./intake.ts";
import { drainChannel } from "./outbox.ts";
import { alertChannels } from "./routing.ts";
import { directLine } from "./unstorable.ts";

const POLL = 5 * SECOND;
const LONGEST_FLUSH = 10 * SECOND;
const LONGEST_STOP = 3 * SECOND;

export async function startAlerts(runtime: Runtime): Promise<Service> {
  const { db, log, nudges } = runtime;
  const halt = new AbortController();
  /** Sends under way. A channel that hangs holds up no other, so the loop never waits for one. */
  const underWay = new Map<unknown, Promise<unknown>>();
  let project: Project | undefined;

  function launch(key: unknown, work: () => Promise<void>) {
    if (underWay.has(key)) return;
    const logged = work().catch((error) => log.error(`alerts: ${messageOf(error)}`));
    underWay.set(
      key,
      logged.finally(() => underWay.delete(key)),
    );
  }

  /** A start or a reload may have mended a channel, or removed one. */
  async function adoptProject() {
    if (project === runtime.project) return;
    const current = runtime.project;
    rememberClientChannels(current);
    const elsewhere = (await otherNodes(db, current)).flatMap(({ channels }) => channels);
    for (const channel of await keepOnlyChannels(db, [
      ...Object.keys(current.settings.channels),
      ...elsewhere,
    ])) {
      log.warn(`Dropped the unsent alerts of channel "${channel}", which runleash.yaml no longer has.`);
    }
    await hurry(db, ["refused", "unreachable", "unknown"]);
    project = current;
    if (alertChannels(current).length === 0) {
      log.warn("Alerts go only to this log. Add a channel to runleash.yaml, and name it in notify.failure.");
    }
  }

  await adoptProject();
  const loop = startLoop("alerts", POLL, log, async () => {
    await adoptProject();
    const { hasNews, channels } = await findAlertWork(db, Date.now());
    for (const channel of channels) launch(channel, () => drainChannel(runtime, channel, halt.signal));
    if (!hasNews) return;
    await takeInNews(runtime);
    loop.wake();
  });
  const tellDirectly = directLine(runtime, halt.signal);
  const onUnstorable = (signal: Signal) => launch(Symbol(), () => tellDirectly(signal));
  nudges.on("signalled", loop.wake).on("unstorable", onUnstorable);

  async function stop() {
    nudges.off("signalled", loop.wake).off("unstorable", onUnstorable);
    const timer = setTimeout(() => halt.abort(), LONGEST_STOP);
    await loop.stop();
    await Promise.all(underWay.values());
    // The runs that the stop interrupted have their say. What is not sent by now waits in the store.
    await flush(runtime, halt.signal);
    clearTimeout(timer);
  }
  let stopping: Promise<void> | undefined;
  return { stop: () => (stopping ??= stop()) };
}

/** One bounded pass, for commands that run without a daemon. What it cannot send stays in the outbox. */
export function flushAlerts(runtime: Runtime): Promise<void> {
  return withDeadline(LONGEST_FLUSH, undefined, (signal) => flush(runtime, signal));
}

async function flush(runtime: Runtime, signal: AbortSignal): Promise<void> {
  try {
    // Sending can bring news of its own, of a dead channel or a mended one, so there is a second round.
    for (let round = 0; round < 2; round++) {
      while ((await takeInNews(runtime)) && !signal.aborted);
      const { channels } = await findAlertWork(runtime.db, Date.now());
      if (channels.length === 0) return;
      await Promise.all(channels.map((channel) => drainChannel(runtime, channel, signal)));
    }
  } catch (error) {
    runtime.log.error(`alerts: ${messageOf(error)}`);
  }
}
