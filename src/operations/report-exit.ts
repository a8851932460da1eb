import { toMessage } from "../alerts/news.ts";
import { alertChannels } from "../alerts/routing.ts";
import { flushAlerts } from "../alerts/service.ts";
import { send } from "../channels/send.ts";
import { loadProject } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import type { Log } from "../runtime.ts";
import { exitSignal, isFirstUnstoredExit } from "../service/exit-alert.ts";
import { keptCredentials } from "../service/kept-credentials.ts";
import { addSignal } from "../store/signals.ts";
import { withRuntime } from "./session.ts";

/** Run by systemd after every stop, since a dead daemon cannot speak for itself. */
export async function reportExit(folder: string, log: Log): Promise<void> {
  const problem = exitSignal(process.env);
  if (!problem) return;
  const kept = keptCredentials(process.env);
  if (kept) process.env.CREDENTIALS_DIRECTORY = kept;
  try {
    await withRuntime(folder, log, async (runtime) => {
      await addSignal(runtime.db, { ...problem, kind: "problem" });
      await flushAlerts(runtime);
    });
  } catch (error) {
    const project = loadProject(folder);
    if (!isFirstUnstoredExit(process.env)) return;
    const detail = `${problem.detail}\nIts store cannot be used: ${messageOf(error)}`;
    const message = toMessage({ ...problem, kind: "failure", detail });
    const tell = (channel: string) =>
      send(project, channel, message).catch((cause) => log.error(messageOf(cause)));
    await Promise.all(alertChannels(project).map(tell));
  }
}
