import { existsSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import type { SignalDetails } from "../store/signals.ts";

/** The subject of the incident that a death opens and the next good start closes. */
export const DAEMON_SUBJECT = "daemon";

/** The alert for a stop, from the variables that systemd gives to ExecStopPost. None if it was clean. */
export function exitSignal(environment: NodeJS.ProcessEnv): SignalDetails | undefined {
  const {
    SERVICE_RESULT: result = "success",
    EXIT_STATUS: status = "",
    RUNTIME_DIRECTORY = "runleash",
  } = environment;
  if (result === "success") return undefined;
  const unit = basename(RUNTIME_DIRECTORY);
  const how: Record<string, string> = {
    "exit-code": `exited with code ${status}`,
    signal: `was killed by SIG${status}`,
    "core-dump": `crashed with SIG${status}`,
    watchdog: "hung, and was killed",
    timeout: "took too long to start or to stop, and was killed",
    "oom-kill": "ran out of memory",
  };
  const next =
    result === "exit-code" && status === "2"
      ? "Its configuration has an error, so it stays down until you fix that and start it."
      : "Unless it was being stopped, systemd starts it again.";
  return {
    subject: DAEMON_SUBJECT,
    cause: result,
    title: `${unit} on ${hostname()} ${how[result] ?? `stopped: ${result}`}`,
    detail: `No job runs while it is down. ${next}`,
    command: `journalctl ${environment.MANAGERPID ? "--user " : ""}-eu ${unit}`,
  };
}

/** Without the store, only a mark in the unit's runtime folder keeps each restart from alerting again. */
export function isFirstUnstoredExit({ RUNTIME_DIRECTORY: folder }: NodeJS.ProcessEnv): boolean {
  if (!folder) return true;
  if (existsSync(exitMark(folder))) return false;
  writeFileSync(exitMark(folder), "");
  return true;
}

export function exitMark(runtimeFolder: string): string {
  return join(runtimeFolder, "exit-reported");
}
