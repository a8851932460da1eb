import { loadProject } from "../../config/project.ts";
import { type Daemon, startDaemon } from "../../daemon.ts";
import { daemonLog, jsonLog } from "../../log.ts";
import type { Options } from "../output.ts";

export async function start({ directory, json }: Options): Promise<void> {
  const log = json ? await jsonLog() : daemonLog();
  let daemon: Daemon | undefined;
  let stopRequests = 0;
  // Listening from the first moment: an unhandled SIGHUP would end the process as if on purpose.
  const stopRequested = new Promise<void>((resolve) => {
    const onStop = () => (stopRequests++ === 0 ? resolve() : daemon?.interrupt());
    process.on("SIGTERM", onStop).on("SIGINT", onStop);
  });
  const starting = Promise.resolve().then(() => startDaemon(loadProject(directory), log));
  process.on("SIGHUP", () =>
    starting.then(
      ({ reload }) => reload(),
      () => undefined,
    ),
  );

  daemon = await starting;
  await stopRequested;
  log.info("stopping");
  await daemon.stop();
  log.info("stopped");
}
