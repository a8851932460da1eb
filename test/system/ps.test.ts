import { expect, onTestFinished, test } from "vitest";
import { baseEnvironment } from "../../src/process/environment.ts";
import { listFromPs } from "../../src/process/process-table.ts";
import { startTree, TAG_VARIABLE } from "../../src/process/tree.ts";

test("the listing that macOS uses finds a process by its mark, and knows it again", async () => {
  const tree = startTree("sleep", ["300"], { tag: `ps-${process.pid}`, cwd: "/", env: baseEnvironment() });
  onTestFinished(tree.stop);
  const marked = [];
  for (const one of await listFromPs()) {
    if (await one.carries(`${TAG_VARIABLE}=ps-${process.pid}`)) marked.push(one);
  }
  const [{ pid, born }] = marked;
  expect(marked).toMatchObject([{ parent: process.pid, session: pid }]);
  expect(born).toBeGreaterThan(0);
  expect(await listFromPs()).toContainEqual(expect.objectContaining({ pid, born }));
});
