import { expect, test } from "vitest";
import { applyRetention } from "../../src/daemon/retention.ts";
import { replaceFiles } from "../../src/store/files.ts";
import { addToolCall } from "../../src/store/journal.ts";
import { currentSpend } from "../../src/store/ledger.ts";
import { DAY } from "../../src/time.ts";
import { SUCCEEDED, testQueue } from "../support/queue.ts";

const file = (name) => [{ name, content: Buffer.from("text") }];

test("payloads go after the retention and history after a year; pending events and spend stay", async () => {
  const queue = await testQueue({
    jobs: { done: { retention: "1d" }, pair: { for_each: "l.yaml" } },
    files: { "l.yaml": ["x", "y"] },
  });
  const { db, project } = queue.runtime;
  await queue.add("done", 1, { inputs: file("input.done") });
  await queue.add("pair", 1, { inputs: file("input.pair") });
  const [done, x, y] = (await queue.admit()).sort((a, b) => a.seq - b.seq);
  await replaceFiles(db, done.id, "transcript", file("transcript"));
  await replaceFiles(db, done.id, "result", file("result"));
  await addToolCall(db, done, "s", { at: queue.now, tool: "Read", outcome: "ok" });
  await queue.end(done, SUCCEEDED, { usd: 0.5 });
  await queue.end(x);
  await queue.end(y, { status: "awaiting_approval" });
  const after = async (days) => {
    await applyRetention(db, project, queue.now + days * DAY);
    const files = await db.selectFrom("files").select("name").orderBy("name").execute();
    const calls = await db.selectFrom("tool_calls").select("tool").execute();
    return [...files.map(({ name }) => name), ...calls.map(({ tool }) => tool)];
  };

  expect(await after(0.5)).toEqual(["input.done", "input.pair", "result", "transcript", "Read"]);
  expect(await after(2)).toEqual(["input.pair", "result", "Read"]);
  expect(await after(400)).toEqual(["input.pair"]);
  expect(await currentSpend(db, queue.now)).toMatchObject([{ job: "done", month: 500_000 }]);
});
