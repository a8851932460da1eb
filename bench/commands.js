// How long the everyday commands take, beside a Node that does nothing.
import { readFileSync } from "node:fs";
import { BINARY, makeProject, mixedJobs } from "./support/project.js";
import { atMost, beside } from "./support/rows.js";
import { addHistory } from "./support/sample.js";
import { REPOSITORY } from "./support/source.js";
import { inTurns } from "./support/timing.js";
import { WEBHOOK } from "./support/webhooks.js";

export async function measure() {
  const [examples, large] = [makeProject(), makeProject(mixedJobs(100, WEBHOOK))];
  const { files } = JSON.parse(readFileSync(`${REPOSITORY}package.json`, "utf8"));
  await examples.exec("cp", ["-r", ...files.map((name) => REPOSITORY + name), "."]);
  for (const project of [examples, large]) await addHistory(project, 100);
  const rows = [];
  for (const [what, project, command] of [
    ["", examples, "--help"],
    [" on the example jobs", examples, "status"],
    [" on the example jobs", examples, "runs"],
    [" on 100 jobs", large, "status"],
    [" on 100 jobs", large, "runs"],
  ]) {
    const times = await inTurns([`'${BINARY}' ${command}`, "-e 0"], 9, (args) => timeNode(project, args));
    rows.push(beside(`\`${command}\`${what}, ms, against \`node -e 0\``, times, atMost(3)));
  }
  return rows;
}

async function timeNode(project, args) {
  const options = ["--shell=none", "--warmup=1", "--runs=5", "--export-json=times.json"];
  await project.exec("hyperfine", [...options, `'${process.execPath}' ${args}`]);
  return JSON.parse(readFileSync(project.path("times.json"), "utf8")).results[0].median * 1000;
}
