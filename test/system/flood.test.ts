import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bundledClaude } from "../../src/agent/binary.ts";
import { scenario, script } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const peakMegabytes = (pid) => /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;

// Twice the 200 MB that must be borne, so that keeping it stands well clear of uncollected garbage.
test.each([
  ["in one line", "head -c 400000000 /dev/zero; echo"],
  ["in many lines", `yes "$(printf '%050000d' 0)" | head -n 8000`],
  ["on stderr", "head -c 400000000 /dev/zero >&2"],
])("400 MB of output %s does not stay in the daemon's memory, and the result is read", async (_, flood) => {
  const project = await scenario({
    settings: { claude: "./claude" },
    jobs: { hook: webhookJob() },
    files: { claude: script(`${flood}; exec ${bundledClaude()} "$@"`) },
  });
  const daemon = await project.start();
  const before = peakMegabytes(daemon.pid);
  await post(`${daemon.url}/hooks/hook`, fromGitHub({}));
  await project.runsBecome([{ status: "succeeded", result: "All is well." }]);
  expect(peakMegabytes(daemon.pid) - before).toBeLessThan(150);
});
