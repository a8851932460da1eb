// What goes wrong with one run's CLI must stay with that run.
import { expect, test } from "vitest";
import { bundledClaude } from "../../src/agent/binary.ts";
import { childrenOf } from "../support/processes.ts";
import { heldReply, scenario, script } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const send = (daemon, job, n = 1) => post(`${daemon.url}/hooks/${job}`, fromGitHub({ n }));

test("a start that throws costs nothing and frees the job; no check polls the CLI's login", async () => {
  const project = await scenario({
    settings: { claude: "./claude", concurrency: 1 },
    jobs: { hook: webhookJob() },
    files: { claude: "#!/no/such/interpreter\n" },
  });
  const daemon = await project.start();
  await send(daemon, "hook");
  const failed = { status: "failed", reason: "exit", usd: 0 };
  await project.runsBecome([failed]);

  project.write({ claude: script(`echo "$1" >> ${project.folder}/starts; exec ${bundledClaude()} "$@"`) });
  await send(daemon, "hook", 2);
  await project.runsBecome([failed, { status: "succeeded" }]);
  await Promise.all([fetch(`${daemon.url}/healthz`), project.cli("status")]);
  // `claude auth status` and `claude doctor` can spoil the renewal of a login.
  expect(project.read("starts")).toMatch(/^-\S+\n$/);
});

test("a CLI that is killed as the kernel does for memory fails its own run, at the cap, and no other", async () => {
  const [victim, bystander] = [heldReply(), heldReply()];
  const project = await scenario({
    replies: [({ text }) => (text.includes("Use memory") ? victim : bystander).reply()],
    jobs: { big: { ...webhookJob(), prompt: "big.md" }, small: webhookJob() },
    files: { "big.md": "Use memory." },
  });
  const daemon = await project.start();
  await send(daemon, "big");
  await victim.asked;
  const [cli] = childrenOf(daemon.pid);
  await send(daemon, "small");
  await bystander.asked;
  process.kill(cli, "SIGKILL");
  const killed = { reason: "exit", usd: 1, message: expect.stringContaining("too much memory") };
  await project.runsBecome([killed, { status: "running" }]);
  bystander.give("Done.");
  await project.runsBecome([killed, { status: "succeeded" }]);
  await project.alertsBecome([{ kind: "failure", job: "big" }]);
});
