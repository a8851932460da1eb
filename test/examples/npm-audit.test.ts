import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { initProject } from "../../src/operations/init.ts";
import { runleashJson } from "../support/cli.ts";
import { testModel } from "../support/model.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

const ADVISORY = {
  id: 1,
  title: "Prototype pollution in tiny-merge",
  url: "https://advisories.example/1",
  severity: "high",
  vulnerable_versions: "<1.0.1",
};

/** A registry in which every package has the versions 1.0.0 and 1.0.1. */
async function startRegistry() {
  const registry = { status: 200, advisories: { "tiny-merge": [ADVISORY] } };
  const server = createServer(({ url }, response) => {
    const name = url.slice(1);
    const versions = Object.fromEntries(["1.0.0", "1.0.1"].map((version) => [version, { name, version }]));
    const body = url.endsWith("/advisories/bulk") ? registry.advisories : { name, versions };
    response.writeHead(registry.status, { "content-type": "application/json" });
    response.end(JSON.stringify(registry.status === 200 ? body : { error: "down" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(registry, { url: `http://127.0.0.1:${server.address().port}` });
}

function dependingOn(...names) {
  const root = { name: "site", dependencies: Object.fromEntries(names.map((name) => [name, "^1.0.0"])) };
  const installed = names.map((name) => [`node_modules/${name}`, { version: "1.0.0" }]);
  const packages = { "": root, ...Object.fromEntries(installed) };
  return { "package.json": root, "package-lock.json": { name: "site", lockfileVersion: 3, packages } };
}

test("the model is asked only when the findings change, and a failed audit is no finding", async () => {
  const [registry, model] = [await startRegistry(), await testModel("Run `npm audit fix` today.")];
  const folder = scratchFolder({
    "runleash.yaml": {},
    ".npmrc": `registry=${registry.url}\nfetch-retries=0\n`,
    ...dependingOn("tiny-merge"),
  });
  initProject(folder, ["npm-audit"]);
  const tonight = () => runleashJson(folder, ["run", "npm-audit"], { env: model.env });

  const first = await tonight();
  expect(first).toMatchObject({ status: "succeeded" });
  expect(JSON.stringify(model.requests[0].body)).toContain(ADVISORY.title);
  expect(readFileSync(join(folder, `reports/npm-audit/${first.date}.md`), "utf8")).toContain("npm audit fix");

  writeFiles(folder, dependingOn("tiny-merge", "harmless"));
  expect(await tonight()).toMatchObject({ status: "skipped", usd: 0 });

  registry.status = 503;
  expect(await tonight()).toMatchObject({
    reason: "prepare",
    message: expect.stringContaining("503"),
    usd: 0,
  });
  expect(model.requests).toHaveLength(1);

  Object.assign(registry, { status: 200, advisories: {} });
  expect(await tonight()).toMatchObject({ status: "succeeded" });
  expect(model.requests).toHaveLength(2);
});
