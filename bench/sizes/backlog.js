import { startDaemon } from "../support/daemon.js";
import { command, FLAT, growth, LINEAR, onDaemon, page, start } from "../support/growth.js";
import { makeProject } from "../support/project.js";
import { timed } from "../support/timing.js";
import { post, WEBHOOK } from "../support/webhooks.js";

const AT_ONCE = 50;

export function measure() {
  async function drain(daemon, project) {
    await Promise.all([daemon.logs(/ skipped, /), project.runleash("resume")]);
    return timed(() => daemon.logs(/ skipped, /, 100));
  }
  return growth({ of: "waiting runs", usual: 1000, setUp }, [
    command("status", FLAT),
    command("runs", FLAT),
    command("cancel --job triage", LINEAR),
    start(FLAT),
    page("/", LINEAR),
    onDaemon("working off 100 of them", FLAT, drain),
  ]);
}

async function setUp(size) {
  // Its runs end before the agent, whose time would hide the queue's.
  const project = makeProject({
    jobs: { triage: { on: { webhook: WEBHOOK }, prepare: { run: ["true"], skip: [0] } } },
  });
  await project.runleash("pause");
  const daemon = await startDaemon(project);
  for (let sent = 0; sent < size; sent += AT_ONCE) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => post(daemon, "triage")));
  }
  await daemon.stop();
  return project;
}
