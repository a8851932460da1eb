import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startEngine } from "../../../src/cluster/engine.ts";
import { transact } from "../../../src/store/db.ts";
import { fact } from "../../../src/store/facts.ts";
import { openPostgres } from "../../../src/store/postgres.ts";
import { eventually } from "../../support/cli.ts";
import { createDatabase } from "../../support/postgres.ts";
import { testRuntime } from "../../support/project.ts";
import { cable, opened, usePostgres } from "./support.ts";

const server = usePostgres();
const run = { id: "run", attempt: 0 };

async function engineOn(url) {
  const runtime = await testRuntime({ settings: { concurrency: 1, lease: "5s" } });
  const engine = await startEngine(runtime, url);
  onTestFinished(engine.stop);
  const answer = (admission) => engine.answer(engine.handed(), { started: [], ready: [], ...admission });
  return { ...engine, answer, isHanded: () => once(runtime.nudges, "queued") };
}

test("eight processes that open an empty database at once all get its tables", async () => {
  const url = await createDatabase(server.url);
  const stores = await Promise.all(Array.from({ length: 8 }, () => opened(openPostgres(url))));
  for (const db of stores)
    expect(await db.selectFrom("store_version").selectAll().execute()).toEqual([{ version: 1 }]);
});

test("a database that will not do is refused, with the reason", async () => {
  const latin = await createDatabase(server.url, "encoding 'LATIN1' template template0");
  await expect(openPostgres(latin)).rejects.toThrow("Its encoding is LATIN1");
  await expect(openPostgres(`${server.url}/absent`)).rejects.toThrow('database "absent" does not exist');
  await expect(openPostgres("runleash.db")).rejects.toThrow("needs a URL such as postgres://");
});

test("a node that freezes in a transaction loses the lock, and its writes", async () => {
  const url = await createDatabase(server.url);
  const [frozen, other] = [await opened(openPostgres(url)), await opened(openPostgres(url))];
  const note = fact("note");
  const stuck = transact(frozen, async (db) => {
    await note.write(db, "frozen");
    await transact(other, (db) => note.write(db, "other"));
  });
  await expect(stuck).rejects.toThrow("cannot be reached");
  expect(await note.read(other)).toBe("other");
});

test("a ticket goes to another node when its holder is full, and when its holder goes silent", async () => {
  const url = await createDatabase(server.url);
  const line = await cable(url);
  const full = await engineOn(url);
  await Promise.all([full.isHanded(), full.answer({ ready: [run] })]);
  const doomed = await engineOn(line.url);
  await Promise.all([doomed.isHanded(), full.answer({ isFull: true })]);
  expect([...full.handed(), "|", ...doomed.handed()]).toEqual(["|", "run"]);

  line.isCut = true;
  await eventually(() => expect([...full.handed()]).toEqual(["run"]));
  line.mend();
});

test("the engine does not hammer a database that hangs up", async () => {
  const line = await cable(await createDatabase(server.url));
  const engine = await engineOn(line.url);
  await Promise.all([engine.isHanded(), engine.answer({ ready: [run] })]);
  line.isRefusing = true;
  line.dropAll();
  await engine.answer({});
  await sleep(2000);
  expect(line.refused).toSatisfy((connections) => connections > 0 && connections < 30);
});
