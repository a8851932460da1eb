import { command, FLAT, growth, LINEAR, onDaemon, page, start } from "../support/growth.js";
import { startModel } from "../support/model.js";
import { makeProject, mixedJobs } from "../support/project.js";
import { timed } from "../support/timing.js";
import { WEBHOOK } from "../support/webhooks.js";

export async function measure() {
  const { env } = await startModel(() => "Done.");
  const setUp = (size) => makeProject({ ...mixedJobs(size, WEBHOOK), env });
  const reload = (daemon) => timed(() => Promise.all([daemon.logs(/reloaded/), daemon.signal("SIGHUP")]));
  return [
    // It starts the CLI once for each job.
    ...(await growth({ of: "jobs", usual: 10, setUp, rounds: 1 }, [command("check", LINEAR)])),
    ...(await growth({ of: "jobs", usual: 100, setUp }, [
      command("status", LINEAR),
      command("runs", FLAT),
      command("run job-0", LINEAR),
      command("pause job-0", LINEAR),
      start(LINEAR),
      onDaemon("a reload", LINEAR, reload),
      page("/", LINEAR),
      page("/metrics", LINEAR),
    ])),
  ];
}
