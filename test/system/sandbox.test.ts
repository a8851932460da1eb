// What an honest command needs of the sandbox. What a hostile one must not get is in containment.test.ts.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runAgent } from "../../src/agent/run-agent.ts";
import { agentRequest, runJob } from "../support/agent.ts";
import { call, testModel } from "../support/model.ts";
import { scratchFolder, testProject } from "../support/project.ts";
import { scenario } from "../support/scenario.ts";

const bash = (command, rest) => call("Bash", { command, ...rest });

test("a command reads its inputs, writes in its workdir and its temporary folder, and runs Node from home", async () => {
  const HOME = scratchFolder({
    ".nvm/bin/tool": '#!/bin/sh\ncat "$(dirname "$0")/../lib/node_modules/tool/text"',
    ".nvm/lib/node_modules/tool/text": "from home\n",
  });
  const script = 'cat "$1" > "$TMPDIR/a"; tool >> "$TMPDIR/a"; cp "$TMPDIR/a" out.txt';
  const { outcome, evidence, request } = await runJob({
    job: { workdir: "site", tools: ["Read", "Bash(sh test.sh *)"] },
    files: { "site/test.sh": script },
    env: { HOME, PATH: `${HOME}/.nvm/bin` },
    inputs: { "input.txt": "from input\n" },
    turns: [({ text }) => bash(`sh test.sh ${/^- the input: (.+)$/m.exec(text)[1]}`), "Done."],
  });
  expect([outcome.status, evidence.guard.sandbox, evidence.wrote]).toEqual(["succeeded", true, true]);
  expect(readFileSync(join(request.folders.workdir, "out.txt"), "utf8")).toBe("from input\nfrom home\n");
});

test("a command outside the scope is denied, and none can leave the sandbox or go into the background", async () => {
  const outside = join(scratchFolder(), "canary");
  const { evidence, model } = await runJob({
    job: { workdir: "site", tools: "Bash(sh test.sh)" },
    files: { "site/test.sh": `touch ${outside}` },
    turns: [
      bash("touch a"),
      bash("sh test.sh", { dangerouslyDisableSandbox: true }),
      bash("sh test.sh", { run_in_background: true }),
      "Done.",
    ],
  });
  expect(evidence.toolCalls[0].outcome).toBe("denied");
  expect(model.requests.at(-1).allResults.map(({ isError }) => isError)).toEqual([true, true, true]);
  expect(() => readFileSync(outside)).toThrow("ENOENT");
});

test("a command reaches a listed domain, and no other", async () => {
  const reaches = async (domains) => {
    const server = await testModel("Hello.");
    const request = `curl -s --noproxy '' -d '{"messages":[]}' ${server.url}/v1/messages`;
    await runJob({
      job: { workdir: "site", tools: "Bash(sh test.sh)", sandbox: { domains } },
      files: { "site/test.sh": request },
      turns: [bash("sh test.sh"), "Done."],
    });
    return server.requests.length > 0;
  };
  expect(await reaches(["127.0.0.1"])).toBe(true);
  expect(await reaches(["registry.example"])).toBe(false);
});

test("a sandbox that fails only at the first command fails the run, whatever the agent then says", async () => {
  const model = await testModel(bash("touch a"), "The tests pass.");
  const request = agentRequest(testProject({ jobs: { task: { tools: "Bash(touch a)" } }, env: model.env }));
  request.folders.private = join(request.folders.private, "long".repeat(20));
  mkdirSync(request.folders.private);
  expect((await runAgent(request)).refusal.message).toContain(
    "Bash needs the sandbox, which cannot start here",
  );
});

test("a long TMPDIR does not stop the sandbox, and stays hidden from it", async () => {
  const TMPDIR = join(scratchFolder({ [`${"long".repeat(10)}/other-run`]: "private" }), "long".repeat(10));
  const project = await scenario({
    replies: [bash("sh test.sh"), ({ results }) => results[0].text],
    jobs: { a: { workdir: "site", tools: "Bash(sh test.sh)" } },
    files: { "site/test.sh": `cat ${TMPDIR}/other-run 2>/dev/null || echo hidden` },
    env: { TMPDIR },
  });
  expect(await project.json("run", "a")).toMatchObject({ status: "succeeded", result: "hidden" });
});
