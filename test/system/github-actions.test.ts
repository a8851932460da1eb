import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";

const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/github-actions.md", "utf8"));

function actionlint(input) {
  return execa("actionlint", ["-"], { input, reject: false });
}

test("actionlint accepts the documented workflow, and not one with a broken schedule", async () => {
  expect(await actionlint(workflow)).toMatchObject({ exitCode: 0, stdout: "" });
  expect((await actionlint(workflow.replace("17 7", "77 7"))).exitCode).toBe(1);
});
