import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { runleash } from "../support/cli.ts";
import { scratchFolder } from "../support/project.ts";

async function printedUnit(tools, ...options) {
  const name = 'a "100%" $project';
  const files = { [`${name}/jobs/task.yaml`]: { prompt: "task.md", tools }, [`${name}/task.md`]: "Do it." };
  const { stdout } = await runleash(join(scratchFolder(files), name), ["service", ...options]);
  return join(scratchFolder({ "runleash.service": `${stdout}\n` }), "runleash.service");
}

async function exposure(unit) {
  const { stdout } = await execa("systemd-analyze", ["security", "--offline=true", unit]);
  return Number(/Overall exposure level for \S+: ([\d.]+)/.exec(stdout)[1]);
}

test.each([
  ["the shipped unit", () => "systemd/runleash.service", 1.5],
  ["a printed unit", () => printedUnit(["Read"]), 1.5],
  ["a printed unit with Bash", () => printedUnit(["Bash(ls)"]), 3],
])("%s is valid and within its exposure", async (_, make, most) => {
  const unit = await make();
  // An unknown directive is only a warning, so it must also be silent.
  expect((await execa("systemd-analyze", ["verify", unit], { all: true })).all).toBe("");
  expect(await exposure(unit)).toBeLessThanOrEqual(most);
});

test("a printed user unit is valid", async () => {
  const unit = await printedUnit(["Read"], "--user");
  const env = { XDG_RUNTIME_DIR: scratchFolder() };
  expect((await execa("systemd-analyze", ["--user", "verify", unit], { env, all: true })).all).toBe("");
});
