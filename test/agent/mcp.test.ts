import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkAgent } from "../../src/agent/run-agent.ts";
import { agentRequest, runJob } from "../support/agent.ts";
import { startHttpMcpServer, stdioMcpServer } from "../support/mcp-server.js";
import { call, testModel } from "../support/model.ts";
import { isAlive } from "../support/processes.ts";
import { scratchFolder, testProject } from "../support/project.ts";

const get = call("mcp__crm__get");

function withServer(options, listed = {}) {
  return { tools: [], mcp: { crm: { ...stdioMcpServer(options), tools: ["get"], ...listed } } };
}

async function httpServer(options) {
  const server = await startHttpMcpServer(options);
  onTestFinished(server.stop);
  return server;
}

function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join("\n");
}

test("an HTTP server gets its secret header, which is written nowhere, and shows only the listed tools", async () => {
  const authorization = "Bearer dummy-crm-token";
  const { url, calls } = await httpServer({ authorization, tools: { "deals.get": {}, wipe: {} } });
  const { outcome, model, evidence, request } = await runJob({
    job: {
      tools: [],
      mcp: { crm: { url, headers: { Authorization: { env: "CRM" } }, tools: ["deals.get"] } },
    },
    env: { CRM: authorization },
    turns: [call("mcp__crm__deals_get"), "Done."],
  });
  expect(outcome.status).toBe("succeeded");
  expect(model.requests[0].tools).toEqual(["mcp__crm__deals_get"]);
  expect(calls).toMatchObject([{ name: "deals.get" }]);
  const written = [evidence.transcript, filesUnder(request.folders.private), filesUnder(model.env.HOME)];
  expect(written.join()).not.toContain("dummy-crm-token");
});

test("a stdio server runs in the project, with its own variables as written and none of the daemon's", async () => {
  const literal = ["key=$", "{ANTHROPIC_API_KEY}"].join("");
  const { model, project } = await runJob({
    job: withServer(
      { tools: { get: { env: true } } },
      { env: { TOKEN: { env: "CRM" }, LITERAL: literal, JOB: "{{job}}" } },
    ),
    env: { CRM: "crm-token", OTHER_TOKEN: "other" },
    turns: [get, "Done."],
  });
  const environment = JSON.parse(model.requests[1].results[0].text);
  expect(environment).toMatchObject({ TOKEN: "crm-token", LITERAL: literal, JOB: "task", PWD: project.root });
  for (const name of ["ANTHROPIC_API_KEY", "OTHER_TOKEN", "CRM"])
    expect(environment).not.toHaveProperty(name);
});

test("a slow server is waited for", async () => {
  const { model } = await runJob({ job: withServer({ delay: 3000, tools: { get: {} } }) });
  expect(model.requests[0].tools).toEqual(["mcp__crm__get"]);
});

test.each([
  [
    "does not start",
    async () => withServer({}, { command: "false", args: [] }),
    /crm did not connect.*`false` runs/,
  ],
  [
    "lacks a listed tool",
    async () => withServer({ tools: { got: {} } }),
    /no tool "get". Did you mean "got"/,
  ],
  [
    "lacks a secret",
    async () => withServer({}, { env: { A: { env: "CRM" } } }),
    /crm cannot start: CRM is not set/,
  ],
  [
    "refuses its header",
    async () => ({
      mcp: {
        crm: { url: (await httpServer({ authorization: "right" })).url, headers: { Authorization: "wrong" } },
      },
    }),
    /crm .*Check its url and headers/,
  ],
])("a server that %s fails the run before any request", async (_, job, message) => {
  const { outcome, model, evidence } = await runJob({ job: await job() });
  expect(outcome).toMatchObject({ reason: "mcp", message: expect.stringMatching(message) });
  expect(model.requests).toEqual([]);
  expect(evidence.usd).toBe(0);
});

test("a tool that only ever erred fails the run; one that erred and then worked does not", async () => {
  const turns = [get, get, "You have 2 meetings."];
  const broken = await runJob({ job: withServer({ tools: { get: { error: true } } }), turns });
  expect(broken.outcome).toMatchObject({
    reason: "tool_failed",
    message: expect.stringContaining("mcp__crm__get"),
  });
  const flaky = await runJob({ job: withServer({ tools: { get: { errorsFirst: 1 } } }), turns });
  expect(flaky.outcome.status).toBe("succeeded");
});

test("a result too large for the agent to see is no success, and is not left in the home folder", async () => {
  const job = withServer({ tools: { get: { text: "client data ", repeat: 20_000 } } });
  const { outcome, model } = await runJob({ job, turns: [get, "All is well."] });
  expect(model.requests[1].results[0].text).toContain(`saved to ${model.env.HOME}`);
  expect(outcome.reason).toBe("tool_failed");
  expect(filesUnder(model.env.HOME)).not.toContain("client data");
});

test("a write tool counts as a write, and a server that ignores its client's end is gone after the run", async () => {
  const pidFile = join(scratchFolder(), "pid");
  const server = { pidFile, linger: true, tools: { get: { annotations: { destructiveHint: true } } } };
  const job = { ...withServer(server, { tools: [], write_tools: ["get"] }), trusted: true };
  const { outcome, evidence } = await runJob({ job, turns: [get, "Done."] });
  expect([outcome.status, evidence.wrote]).toEqual(["succeeded", true]);
  expect(isAlive(readFileSync(pidFile, "utf8"))).toBe(false);
});

test("a check lists all of a server's tools, also when the job's list is wrong, and calls no model", async () => {
  const model = await testModel("Never.");
  const job = withServer({ tools: { list: {}, wipe: { annotations: { destructiveHint: true } } } });
  const { guard, refusal } = await checkAgent(
    agentRequest(testProject({ jobs: { task: job }, env: model.env })),
  );
  expect(guard.mcp.crm).toEqual([
    { name: "list", destructive: false },
    { name: "wipe", destructive: true },
  ]);
  expect(refusal.reason).toBe("mcp");
  expect(model.requests).toEqual([]);
});
