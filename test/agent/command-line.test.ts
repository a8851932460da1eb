import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { longestReply } from "../../src/agent/environment.ts";
import { firstMessage } from "../../src/agent/first-message.ts";
import { prepareLaunch } from "../../src/agent/launch.ts";
import { builtInTools } from "../../src/config/rights.ts";
import { agentRequest } from "../support/agent.ts";
import { testProject } from "../support/project.ts";
import { play, underRunleash, withFourFlags } from "./containment/harness.ts";

const MARK = "0utside";
const TOOLS = [
  "Read",
  "Grep",
  "Glob",
  "Edit",
  "Write(a b/**)",
  "Bash(npm test)",
  "Bash(--max-turns 0)",
  "WebSearch",
];

const jobs = fc.record(
  {
    tools: fc.subarray(TOOLS),
    deny: fc.subarray([...TOOLS, "Read(/etc/**)", "Bash(*)"], { maxLength: 2 }),
    model: fc.constantFrom("sonnet", "claude-opus-5[1m]"),
    limits: fc.record({
      turns: fc.integer({ min: 1, max: 1e6 }),
      usd: fc.double({ min: 0.0001, max: 10, noNaN: true }),
    }),
    sandbox: fc.constantFrom(false, true, { domains: ["example.com"] }),
    workdir: fc.constantFrom(".", "site"),
    mcp: fc.constant({ crm: { url: "http://127.0.0.1/", headers: { A: { env: "CRM" } }, tools: ["get"] } }),
    expect: fc.constantFrom({ schema: "s.json" }, { figures: true }),
  },
  { requiredKeys: [] },
);
const hostile = fc
  .tuple(fc.constantFrom("", "--max-turns 0 ", "@", "{{job}}", "\n", "$(id)"), fc.string())
  .map(([start, rest]) => `${start}${MARK}${rest}`);

test("every valid job gets the four flags, and outside text reaches no argument, variable or prompt", async () => {
  const property = fc.asyncProperty(jobs, hostile, hostile, async (written, payload, name) => {
    const env = {
      ANTHROPIC_API_KEY: "dummy-key-value",
      CRM: "dummy-crm-value",
      CLAUDECODE: "1",
      NODE_OPTIONS: "-r x",
    };
    const project = testProject({
      jobs: { task: { ...written, trusted: true } },
      files: { "s.json": { type: "object" } },
      env,
    });
    const request = agentRequest(project, {
      inputs: { "input.txt": payload, [`files/${name.replaceAll("/", "")}`]: payload },
    });
    const launch = await prepareLaunch(request);
    const { args } = launch;
    const argumentOf = (flag) => {
      expect(args.filter((arg) => arg === flag)).toHaveLength(1);
      return args[args.indexOf(flag) + 1];
    };

    const { turns, usd } = request.job.limits;
    expect(argumentOf("--max-turns")).toMatch(/^[1-9]\d*$/);
    expect([argumentOf("--max-turns"), argumentOf("--max-budget-usd")].map(Number)).toEqual([turns, usd]);
    expect(argumentOf("--allowedTools")).not.toMatch(/^-/);
    expect(JSON.parse(readFileSync(argumentOf("--settings"), "utf8")).disableAllHooks).toBe(true);
    expect(argumentOf("--permission-mode")).toBe("dontAsk");
    expect(args).toEqual(expect.arrayContaining(["--restricted", "--strict-mcp-config", "--tools"]));
    expect(args.join()).not.toContain("dummy-");
    for (const variable of ["CRM", "CLAUDECODE", "NODE_OPTIONS"])
      expect(launch.env).not.toHaveProperty(variable);

    const [prompt, inputs] = firstMessage(request);
    expect(prompt).toBe(request.prompt);
    expect(JSON.stringify(launch) + readFileSync(argumentOf("--system-prompt-file"))).not.toContain(MARK);
    const outsideBlocks = inputs.replace(/<(input-\w+) label.*?<\/\1>/gs, "");
    expect(builtInTools(request.job).includes("Read") ? inputs : outsideBlocks).not.toContain(MARK);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a read-only task's first request is at most a fifth of the plain command's", async () => {
  const bytesWith = async (run) => (await play({ set: () => ({}) }, run)).model.requests[0].bytes;
  expect(await bytesWith(underRunleash)).toBeLessThan((await bytesWith(withFourFlags)) / 5);
});

test("the length of a reply follows the dollar cap, within bounds", () => {
  expect([0.01, 0.25, 1, 2, 50].map(longestReply)).toEqual([4000, 4000, 16_000, 32_000, 32_000]);
});
