import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { layOutWorkspace } from "../../src/run/workspace.ts";
import { replaceFiles } from "../../src/store/files.ts";
import { scratchFolder } from "../support/project.ts";
import { testQueue } from "../support/queue.ts";

test("{{previous}} goes by date: a rerun of an old slot neither sees a later result nor displaces one", async () => {
  const queue = await testQueue({ jobs: { a: {} } });
  const { db, project } = queue.runtime;
  const seen = [];
  for (const [index, day] of ["04", "18", "11", "25", "25", "25"].entries()) {
    await queue.add("a", 1, { date: `2027-01-${day}` });
    const [run] = await queue.admit();
    const { values } = await layOutWorkspace(db, project, project.jobs.get("a"), run, scratchFolder());
    seen.push(readFileSync(values.previous, "utf8"));
    await replaceFiles(db, run.id, "result", [{ name: "result.md", content: Buffer.from(`run ${index}`) }]);
    await queue.end(run);
  }
  expect(seen).toEqual(["", "run 0", "run 0", "run 1", "run 3", "run 4"]);
});
