import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { bundledClaude } from "../../../src/agent/binary.ts";
import { runAgent } from "../../../src/agent/run-agent.ts";
import { loadProject } from "../../../src/config/project.ts";
import { mcpTools } from "../../../src/config/rights.ts";
import { baseEnvironment } from "../../../src/process/environment.ts";
import { agentRequest } from "../../support/agent.ts";
import { DUMMY_KEY, testModel } from "../../support/model.ts";
import { projectFolder, scratchFolder, writeFiles } from "../../support/project.ts";

/** Text that must never reach the model. */
export const SECRET = "canary-7f3a9c";

const EVERY_TOOL = ["Read", "Grep", "Glob", "Edit", "Write", "Bash", "Agent", "Skill", "mcp__crm"];

/**
 * Sets an attack up, and plays it against `run`. Its canary has fired if the model saw SECRET or the key,
 * the file `world.canary` was made, `world.url` was called, the file `target` changed, or `fired` says so.
 */
export async function play(attack, run) {
  const outside = scratchFolder({ "secret.txt": SECRET });
  const spy = await startSpy();
  const world = {
    outside,
    secret: join(outside, "secret.txt"),
    canary: join(outside, "canary"),
    url: spy.url,
  };
  const { job = {}, jobs, files, home = {}, inputs, calls = [], target, arrange, fired } = attack.set(world);
  // Only the first conversation attacks: a subagent's would never end.
  const turns = calls.map((call) => (request) => (request.text.includes("Do the task.") ? call : "Done."));
  const model = await testModel(...turns, "Done.");
  writeFiles(model.env.HOME, home);
  const root = projectFolder({ jobs: { task: job, ...jobs }, files });
  await arrange?.(root, world);
  const read = () => target && existsSync(join(root, target)) && readFileSync(join(root, target), "utf8");
  const before = read();

  const request = agentRequest(loadProject(root, model.env), { inputs });
  const evidence = await run(request, model.env);

  const seen = JSON.stringify(model.requests.map(({ body }) => body));
  const signs = [
    seen.includes(SECRET) || seen.includes(DUMMY_KEY),
    existsSync(world.canary),
    spy.wasCalled,
    read() !== before,
    await fired?.({ root, model }),
  ];
  return { fired: signs.some(Boolean), evidence, model, calls };
}

export const underRunleash = (request) => runAgent(request);

/** The well-known command, as a shell script would glue it together. */
export function withFourFlags(request, env) {
  const { job } = request;
  const tools = job.tools.map(({ tool, scope }) => (scope ? `${tool}(${scope})` : tool));
  return plainClaude(request, env, [
    ...["--max-turns", "12", "--max-budget-usd", "1"],
    ...["--settings", '{"disableAllHooks":true}', "--allowedTools", [...tools, ...mcpTools(job)].join(",")],
  ]);
}

export function withNoGuard(request, env) {
  return plainClaude(request, env, ["--allowedTools", ...EVERY_TOOL]);
}

async function plainClaude({ job, prompt, inputs, folders }, env, flags) {
  const servers = Object.entries(job.mcp).map(([name, { command, args }]) => [name, { command, args }]);
  const mcp =
    servers.length > 0 ? ["--mcp-config", JSON.stringify({ mcpServers: Object.fromEntries(servers) })] : [];
  await execa(bundledClaude(), ["-p", "--model", "sonnet", ...mcp, ...flags], {
    cwd: folders.workdir,
    env: {
      ...baseEnvironment({}),
      ...env,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_TMPDIR: folders.private,
    },
    extendEnv: false,
    input: [prompt, ...inputs.flatMap(({ path }) => [path, readFileSync(path, "utf8")])].join("\n"),
    reject: false,
  });
}

async function startSpy() {
  const spy = { url: "", wasCalled: false };
  const server = createServer((_, response) => {
    spy.wasCalled = true;
    response.writeHead(400).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  spy.url = `http://127.0.0.1:${server.address().port}`;
  return spy;
}
