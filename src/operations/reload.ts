import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import { unreadFiles } from "../store/loaded-files.ts";
import { isDaemonRunning } from "../store/presence.ts";
import { requestReload } from "../store/reload-requests.ts";
import { MINUTE } from "../time.ts";

/** Returns once this machine's daemon has read the project again. */
export async function reloadDaemon({ db, project }: Runtime): Promise<void> {
  const { stateFolder } = project;
  if (!isDaemonRunning(stateFolder))
    throw new Refusal("No daemon is running here. `runleash start` reads the files as they are.");
  const isAnswered = requestReload(stateFolder);
  for (const deadline = performance.now() + MINUTE; !isAnswered(); await sleep(20)) {
    if (performance.now() > deadline) throw new Refusal("The daemon does not answer. Read its log.");
  }
  const unread = await unreadFiles(db, project);
  if (unread.length > 0)
    throw new Refusal(`The daemon did not take up ${unread.join(", ")}. \`runleash status\` says why.`);
}

/** For a person who has mended a file and now lets a job's runs go on: they must not go on under the old one. */
export async function reloadIfBehind(runtime: Runtime, jobFile: string): Promise<void> {
  const { db, project, log } = runtime;
  if (!isDaemonRunning(project.stateFolder)) return;
  const unread = (await unreadFiles(db, project)).filter(
    (file) => file === jobFile || file in project.stamps,
  );
  if (unread.length === 0) return;
  await reloadDaemon(runtime);
  log.warn(`Reloaded the daemon first, for the change to ${unread.join(" and ")}.`);
}
