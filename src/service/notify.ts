import { rm } from "node:fs/promises";
import { execa } from "execa";
import { startLoop } from "../loop.ts";
import { redact } from "../redaction.ts";
import type { Runtime, Service } from "../runtime.ts";
import { addSignal } from "../store/signals.ts";
import { MINUTE, SECOND } from "../time.ts";
import { DAEMON_SUBJECT, exitMark } from "./exit-alert.ts";

const PINGS_PER_PERIOD = 4;

export interface Pulse {
  /** What is wrong, if anything. */
  health(): Promise<string | undefined>;
  needsRestart(problem: string): boolean;
}

/** Tells systemd that the daemon is ready, then feeds its watchdog. Does nothing outside systemd. */
export async function startNotifier(
  runtime: Runtime,
  pulse: Pulse,
  environment = process.env,
): Promise<Service> {
  const { NOTIFY_SOCKET, WATCHDOG_USEC, RUNTIME_DIRECTORY, PATH } = environment;
  if (!NOTIFY_SOCKET) return { stop: async () => {} };
  // Node has no datagram sockets of this kind, so systemd's own tool speaks for us.
  const notify = (...states: string[]) =>
    execa("systemd-notify", states, { env: { NOTIFY_SOCKET, PATH }, extendEnv: false, timeout: 30 * SECOND });

  await notify("READY=1");
  await addSignal(runtime.db, { kind: "recovery", subject: DAEMON_SUBJECT });
  runtime.nudges.emit("signalled");
  if (RUNTIME_DIRECTORY) await rm(exitMark(RUNTIME_DIRECTORY), { force: true });

  const every = Number(WATCHDOG_USEC) / 1000 / PINGS_PER_PERIOD || MINUTE;
  return startLoop("watchdog", every, runtime.log, async () => {
    const problem = await pulse.health();
    const status = `STATUS=${redact(problem ?? "Working").replaceAll("\n", " ")}`;
    await (problem && pulse.needsRestart(problem) ? notify(status) : notify(status, "WATCHDOG=1"));
  });
}
