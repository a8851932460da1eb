// Size of the first request, and time until it is sent. Run with: node bench/agent.js
// With --leaks, also counts the processes that many runs leave behind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { stdioMcpServer } from "../test/support/mcp-server.js";

const ROUNDS = 41;
const RUNS_WITH_A_SERVER = 200;

const modules = [
  "agent/run-agent",
  "agent/launch",
  "config/project",
  "rehearsal/model",
  "../test/support/processes",
];
await build({
  stdin: { contents: modules.map((name) => `export * from "./src/${name}.ts";`).join("\n"), resolveDir: "." },
  outfile: "dist/bench-agent.js",
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
const { isAlive, runAgent, prepareLaunch, loadProject, startScriptedModel } = await import(
  "../dist/bench-agent.js"
);
rmSync("dist/bench-agent.js");

const root = mkdtempSync(join(tmpdir(), "runleash-bench-"));
const at = (name) => join(root, name);
for (const name of ["home", "project/jobs", "work", "inputs", "private"])
  mkdirSync(at(name), { recursive: true });
const crm = { ...stdioMcpServer({ pidFile: at("pid"), linger: true, tools: { get: {} } }), tools: ["get"] };
for (const [name, job] of Object.entries({ read: {}, none: { tools: [] }, server: { mcp: { crm } } })) {
  writeFileSync(at(`project/jobs/${name}.yaml`), JSON.stringify({ prompt: "task.md", ...job }));
}
const prompt = "Do the task.";
writeFileSync(at("project/task.md"), prompt);

let requestedAt = 0;
const model = await startScriptedModel(() => {
  requestedAt = performance.now();
  return "Done.";
});
const env = { HOME: at("home"), ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy-key" };
const project = loadProject(at("project"), env);
const requestFor = (name) => ({
  project,
  job: project.jobs.get(name),
  values: {},
  folders: { workdir: at("work"), inputs: at("inputs"), private: at("private") },
  prompt,
  inputs: [],
  tag: "bench",
  signal: new AbortController().signal,
  beforePrompt() {},
  onProgress() {},
  review() {},
});

const launch = await prepareLaunch(requestFor("read"));
async function start(args, variables, input) {
  const child = spawn(launch.claude, args, {
    cwd: at("work"),
    env: variables,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.stdin.end(input);
  await once(child, "exit");
}

const fourFlags =
  "-p --model sonnet --max-turns 12 --max-budget-usd 1 --allowedTools Read,Grep,Glob --settings";
const plainEnv = { ...env, PATH: launch.env.PATH, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
const message = `${JSON.stringify({ type: "user", message: { role: "user", content: prompt } })}\n`;
const ways = {
  "the four flags": () => start([...fourFlags.split(" "), '{"disableAllHooks":true}'], plainEnv, prompt),
  "runleash's command, no preflight": () => start(launch.args, launch.env, message),
  "runleash, read tools": () => runAgent(requestFor("read")),
  "runleash, no tools": () => runAgent(requestFor("none")),
};

const rows = Object.keys(ways).map((way) => ({ way, times: [] }));
for (let round = 0; round < ROUNDS; round++) {
  for (const row of rows) {
    const startedAt = performance.now();
    await ways[row.way]();
    row.times.push(requestedAt - startedAt);
    row.bytes = model.requests.pop().bytes;
  }
}
const median = ({ times }) => times.sort((a, b) => a - b)[times.length >> 1];
console.table(
  rows.map((row) => ({
    way: row.way,
    bytes: row.bytes,
    "of the first": (row.bytes / rows[0].bytes).toFixed(2),
    "median ms": Math.round(median(row)),
    "times the first": (median(row) / median(rows[0])).toFixed(2),
  })),
);

if (process.argv.includes("--leaks")) {
  let left = 0;
  for (let run = 0; run < RUNS_WITH_A_SERVER; run++) {
    const { answer } = await runAgent(requestFor("server"));
    if (answer !== "Done.") throw new Error(`run ${run} gave no answer`);
    if (isAlive(readFileSync(at("pid"), "utf8"))) left++;
  }
  console.log(`${left} of ${RUNS_WITH_A_SERVER} MCP servers that ignore signals outlived their run`);
}
await model.stop();
rmSync(root, { recursive: true });
