// npm run bench [NAME...]: measures the built runleash and prints one table. See docs/performance.md.
import { existsSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { delimiter, join } from "node:path";
import { cleanUp } from "./support/cleanup.js";
import { formatTable } from "./support/rows.js";

/** Each is a module here that exports `measure()`. The values are the programs that it needs. */
const BENCHMARKS = {
  requests: ["webhook"],
  webhooks: ["webhook", "wrk"],
  watch: ["watchexec"],
  idle: [],
  commands: ["hyperfine"],
  pages: [],
  "sizes/jobs": [],
  "sizes/items": [],
  "sizes/backlog": [],
  "sizes/history": [],
  "sizes/payload": [],
  "sizes/transcript": [],
  ads: [],
  figures: [],
  cluster: [],
  soak: [],
};
const ONLY_BY_NAME = ["soak"];

const INSTALL = {
  webhook: "apt install webhook",
  wrk: "apt install wrk",
  hyperfine: "apt install hyperfine",
  watchexec: "micromamba create -p DIR -c conda-forge watchexec, then add DIR/bin to PATH",
};

const known = Object.keys(BENCHMARKS);
const asked = process.argv.slice(2);
const named = (word) => known.filter((name) => name === word || name.startsWith(`${word}/`));
const names = asked.length > 0 ? asked.flatMap(named) : known.filter((name) => !ONLY_BY_NAME.includes(name));
const isInstalled = (tool) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, tool)));
const obstacles = [
  ...(process.platform === "linux" ? [] : ["The benchmarks need Linux."]),
  ...asked
    .filter((word) => named(word).length === 0)
    .map((word) => `"${word}" is none of: ${known.join(", ")}.`),
  ...[...new Set(names.flatMap((name) => BENCHMARKS[name]))]
    .filter((tool) => !isInstalled(tool))
    .map((tool) => `${tool} is not installed: ${INSTALL[tool]}`),
];
if (obstacles.length > 0) {
  console.error(obstacles.join("\n"));
  process.exit(2);
}

for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => cleanUp().finally(() => process.exit(1)));

const machine = `${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}, load ${loadavg()[0]} at the start`;
const rows = [];
for (const name of names) {
  console.error(`Measuring ${name}...`);
  try {
    rows.push(...(await (await import(`./${name}.js`)).measure()));
  } catch (error) {
    console.error(error);
    rows.push({ measure: `${name} could not be measured`, target: "", met: false });
  } finally {
    await cleanUp();
  }
}
console.log(`${machine}\n\n${formatTable(rows)}`);
if (rows.some(({ met }) => !met)) process.exitCode = 1;
