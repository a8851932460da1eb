import { startDaemon } from "../support/daemon.js";
import { command, growth, LINEAR, onDaemon, page } from "../support/growth.js";
import { startModel } from "../support/model.js";
import { makeProject } from "../support/project.js";
import { timed } from "../support/timing.js";
import { post, WEBHOOK } from "../support/webhooks.js";

const JOB = { on: { webhook: WEBHOOK }, for_each: "clients.yaml" };

export async function measure() {
  const { env } = await startModel(() => "Done.");
  const jobs = {
    // Its runs end before the agent, whose time would hide the queue's.
    batch: { ...JOB, prepare: { run: ["true"], skip: [0] } },
    reports: { ...JOB, approve: true, deliver: { file: "reports/{{item.name}}.md" } },
  };
  async function withItems(size) {
    const clients = Array.from({ length: size }, (_, n) => ({
      name: `client-${n}`,
      email: `${n}@example.com`,
    }));
    const project = makeProject({ jobs, files: { "clients.yaml": clients }, env });
    await project.runleash("runs"); // It makes the store.
    project.inStore((db) => {
      const book = db.prepare("insert into spend values (date(), 'batch', ?, 100)");
      db.transaction(() => clients.map(({ name }) => book.run(name)))();
    });
    return project;
  }
  const batch = (daemon, { size }) =>
    timed(() => Promise.all([daemon.logs(/ skipped, /, size), post(daemon, "batch")]));
  const measureWith = (setUp, actions) => growth({ of: "items", usual: 100, setUp, rounds: 1 }, actions);

  return [
    ...(await measureWith(withItems, [
      command("check", LINEAR),
      command("run reports --item client-1", LINEAR),
      command("run batch", LINEAR),
      onDaemon("a batch in the daemon", LINEAR, batch),
    ])),
    ...(await measureWith(
      (size) => withItems(size).then(awaitingApproval),
      [
        command("status", LINEAR),
        command("approve --job reports", LINEAR),
        command("reject --job reports", LINEAR),
        page("/", LINEAR),
      ],
    )),
  ];
}

/** A batch whose results are written straight into the store. */
async function awaitingApproval(project) {
  await project.runleash("pause");
  const daemon = await startDaemon(project);
  await post(daemon, "reports").finally(daemon.stop);
  await project.runleash("resume");
  project.inStore((db) =>
    db.exec(`
      update runs set status = 'awaiting_approval', stage = 'render', hold = null, message = null;
      insert into files select id, 'result', 'result.md', cast('All is well.' as blob) from runs;`),
  );
  return project;
}
