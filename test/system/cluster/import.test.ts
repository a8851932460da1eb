import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openPostgres } from "../../../src/store/postgres.ts";
import { openSqlite } from "../../../src/store/sqlite.ts";
import { webhookJob } from "../../support/webhooks.ts";
import { cluster, opened, usePostgres } from "./support.ts";

const server = usePostgres();

test("an SQLite state is copied whole, and goes on where it stopped", { timeout: 120_000 }, async () => {
  const watch = { on: { watch: { paths: "inbox/*.md", debounce: "100ms" } } };
  const project = await cluster(server, {
    jobs: { hook: webhookJob(), watch, weekly: { on: { cron: "0 7 1 1 *" } } },
    files: { "inbox/old.md": "old" },
  });
  const node = project.machine();
  const settings = parse(node.read("runleash.yaml"));
  node.write({ "runleash.yaml": { ...settings, database: undefined } });
  expect((await node.cli("cluster", "import")).stderr).toContain("Add `database");
  await node.cli("run", "hook");
  await node.start();
  await node.cli("pause");
  await node.send("hook", { text: "\0 and 🦮" });
  node.write({ "runleash.yaml": settings });
  expect((await node.cli("cluster", "import")).stderr).toContain("Stop it first");
  await node.stop();
  node.write({ "inbox/new.md": "new" });
  node.edit("hook", { ...webhookJob(), tools: "Read" });
  await expect(node.start()).rejects.toThrow("runleash cluster import");

  expect((await node.cli("cluster", "import")).all).toContain("2 of them runs");
  const before = await opened(openSqlite(join(node.folder, ".runleash/runleash.db.imported")));
  const after = await opened(openPostgres(project.url));
  for (const { name } of await before.introspection.getTables()) {
    if (name === "nodes" || name === "job_versions") continue;
    const [old, copied] = await Promise.all(
      [before, after].map((db) => db.selectFrom(name).selectAll().execute()),
    );
    const expected = old.map((row) => ("machine" in row ? { ...row, machine: node.name() } : row));
    expect(new Set(copied), name).toEqual(new Set(expected));
  }

  await node.start();
  expect((await node.send("hook", { text: "\0 and 🦮" })).reason).toBe("duplicate");
  await node.cli("resume");
  await project.runsBecome([
    {},
    { status: "succeeded" },
    { status: "succeeded", summary: "inbox/new.md added" },
  ]);

  const second = project.machine({ settings: { database: undefined } });
  await second.cli("status");
  second.write({ "runleash.yaml": settings });
  expect((await second.cli("cluster", "import")).stderr).toContain("already in use");
});
