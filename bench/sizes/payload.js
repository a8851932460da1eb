import { command, FLAT, growth, LINEAR, onDaemon, page } from "../support/growth.js";
import { startModel } from "../support/model.js";
import { makeProject } from "../support/project.js";
import { timed } from "../support/timing.js";
import { WEBHOOK } from "../support/webhooks.js";

export async function measure() {
  const { env } = await startModel(() => "Done.");
  async function setUp(megabytes) {
    const comments = Array.from({ length: megabytes * 10_000 }, (_, id) => ({
      id,
      body: "word ".repeat(16),
    }));
    const files = { "event.json": JSON.stringify({ action: "opened", comments }) };
    const project = makeProject({ jobs: { triage: { on: { webhook: WEBHOOK } } }, files, env });
    const { stdout } = await project.runleash("run", "triage", "--input", "event.json", "--json");
    return { ...project, run: JSON.parse(stdout).id };
  }
  const send = (daemon, project) =>
    timed(() =>
      Promise.all([
        daemon.logs(/ succeeded, /),
        project.runleash("send", "triage", "event.json", "--url", daemon.url),
      ]),
    );
  return growth({ of: "MB of payload", usual: 2, setUp }, [
    onDaemon("`send`, until its run ends", LINEAR, send),
    command("run triage --input event.json", LINEAR),
    command("retry RUN", LINEAR),
    command("show RUN", FLAT),
    page("/runs/RUN", FLAT),
  ]);
}
