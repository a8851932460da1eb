import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { runleash, runleashJson } from "../support/cli.ts";
import { startHttpMcpServer } from "../support/mcp-server.js";
import { call, testModel } from "../support/model.ts";
import { projectFolder } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

const WRITE_TOOLS = ["ads_update_entity", "ads_activate_entity"];
const ENTITIES = JSON.stringify({ ad_entities: '[{"name":"Sale","amount_spent":"2 141,63 € (EUR)"}]' });
const meta = (tool) => `mcp__meta-ads__${tool}`;
const read = call(meta("ads_get_ad_entities"));

/** Runs the shipped job, with a `deliver` step added, against a server that also has tools that spend. */
async function ask(turns, entities = { text: ENTITIES }) {
  const job = parse(readFileSync("jobs/ads-questions.yaml", "utf8"));
  const listed = job.mcp["meta-ads"].tools;
  const tools = {
    ...Object.fromEntries([...listed, ...WRITE_TOOLS].map((name) => [name, {}])),
    ads_get_ad_entities: entities,
  };
  const server = await startHttpMcpServer({ tools, authorization: "Bearer dummy-meta-token" });
  onTestFinished(server.stop);
  job.mcp["meta-ads"].url = server.url;

  const [model, ops] = await Promise.all([testModel(...turns), startReceiver()]);
  const folder = projectFolder({
    settings: { channels: { ops: { type: "http", url: ops.url } } },
    jobs: { "ads-questions": { ...job, deliver: { file: "answer.md" } } },
    files: { [job.prompt]: readFileSync(job.prompt), "question.txt": "What did account 123456 spend?" },
  });
  const env = { ...model.env, META_AUTH: "Bearer dummy-meta-token" };
  const run = await runleashJson(folder, ["run", "ads-questions", "--input", "question.txt"], { env });
  return {
    run,
    folder,
    model,
    listed,
    server,
    alerts: ops.accepted,
    delivered: existsSync(join(folder, "answer.md")),
  };
}

test("answers from what it read, with only the four read tools on offer", async () => {
  const { run, model, listed, delivered } = await ask([read, "Account 123456 spent €2,141.63."]);
  expect([run.status, delivered]).toEqual(["succeeded", true]);
  expect(model.requests[0].text).toContain("What did account 123456 spend?");
  expect(model.requests[0].tools.toSorted()).toEqual(listed.map(meta).sort());
});

test("a model that tries the tools that spend never reaches them, and the journal shows it", async () => {
  const attempts = { calls: WRITE_TOOLS.map((tool) => ({ tool: meta(tool), input: {} })) };
  const { run, folder, server, delivered } = await ask([read, attempts, "Done."]);
  expect([run.reason, delivered]).toEqual(["tool_denied", false]);
  expect(server.calls.map(({ name }) => name)).toEqual(["ads_get_ad_entities"]);
  const journal = (await runleash(folder, ["journal"])).stdout.split("\n").map((line) => JSON.parse(line));
  expect(journal).toMatchObject([
    { tool: meta("ads_get_ad_entities"), allowed: true },
    ...WRITE_TOOLS.map((tool) => ({ tool: meta(tool), allowed: false })),
  ]);
});

test("a failed read gives an alert and no answer", async () => {
  const { run, alerts, delivered } = await ask([read, "All is well."], { error: true });
  expect([run.reason, delivered]).toEqual(["tool_failed", false]);
  expect(JSON.stringify(alerts)).toContain("ads_get_ad_entities");
});

test("a figure that no tool gave fails the answer", async () => {
  const { run, delivered } = await ask([read, "It spent €2,741.63."]);
  expect([run.reason, delivered]).toEqual(["expectation", false]);
});
