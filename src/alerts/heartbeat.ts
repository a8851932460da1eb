import { parseUrl, request } from "../channels/request.ts";
import { startLoop } from "../loop.ts";
import type { Runtime, Service } from "../runtime.ts";
import { MINUTE, SECOND } from "../time.ts";

/** Pings an outside monitor while `health` finds nothing wrong. The monitor raises the alarm when the pings stop. */
export function startHeartbeat(runtime: Runtime, health: () => Promise<string | undefined>): Service {
  const halt = new AbortController();
  const tick = Math.min(runtime.project.settings.heartbeat?.every ?? MINUTE, MINUTE);
  let pingedAt = Number.NEGATIVE_INFINITY;

  const loop = startLoop("heartbeat", tick, runtime.log, async () => {
    const { settings, secrets } = runtime.project;
    // Early by up to a tick rather than late.
    if (!settings.heartbeat || performance.now() + tick <= pingedAt + settings.heartbeat.every) return;
    const trouble = await health();
    if (trouble) throw new Error(`withheld, because ${trouble}`);
    const reply = await request({ url: parseUrl(secrets.read(settings.heartbeat.url)), signal: halt.signal });
    // Healthchecks answers 200 even for a check that does not exist.
    if (reply.startsWith("OK (not found)")) throw new Error("the monitor has no check at this url");
    pingedAt = performance.now();
  });

  return {
    async stop() {
      const stopped = loop.stop();
      const timer = setTimeout(() => halt.abort(), SECOND);
      await stopped;
      clearTimeout(timer);
    },
  };
}
