import { describe, expect, test } from "vitest";
import { repairMessage, unmetExpectations } from "../../src/verdict/expectations.ts";
import { judge } from "../../src/verdict/judge.ts";
import { testProject } from "../support/project.ts";

const jobWith = (job = {}, files = {}) => testProject({ jobs: { task: job }, files }).jobs.get("task");

/** `calls` reads like "Read:denied Grep:ok". */
function evidenceOf({ calls = "", ...rest }) {
  const toolCalls = [...calls.matchAll(/(\S+):(\S+)/g)].map(([, tool, outcome]) => ({ tool, outcome }));
  const ending = { subtype: "success", isError: false, detail: "" };
  return { prompted: true, turns: 1, exitCode: 0, ending, answer: "Done.", toolCalls, ...rest };
}

function verdictOn(facts) {
  const { status, reason } = judge(jobWith(), evidenceOf(facts)).outcome;
  return reason ?? status;
}

test.each([
  ["GAVE UP: no access", "gave_up"],
  ["**GAVE UP:** no access", "gave_up"],
  ["## GAVE UP\r\n\r\nNo access.", "gave_up"],
  ["I looked everywhere.\n\nGAVE UP - no access", "gave_up"],
  ['The user wrote "GAVE UP: no access".', "succeeded"],
  ["The log ends:\n```\nGAVE UP: no access\n```", "succeeded"],
  ["GAVE UP is the most common status.", "succeeded"],
  ["NOTHING TO REPORT", "skipped"],
  ["Nothing to report.\n", "skipped"],
  ["NOTHING TO REPORT: the inbox is empty.", "skipped"],
  ["Nothing to report for Acme, but Bolt is down.", "succeeded"],
  ["Bolt is down.\n\n## Acme\nNOTHING TO REPORT", "succeeded"],
  [`NOTHING TO REPORT\n\nBut for this: ${"a real finding. ".repeat(30)}`, "succeeded"],
  [" \n", "empty"],
])("the answer %j is %s", (answer, verdict) => expect(verdictOn({ answer })).toBe(verdict));

test.each([
  ["Write:denied Write:ok", "tool_denied"],
  ["mcp__a__b:denied", "tool_denied"],
  ["WebFetch:denied Read:ok", "tool_denied"],
  ["Read:denied Read:error", "tool_denied"],
  ["Read:denied Grep:ok", "succeeded"],
  ["mcp__a__b:error mcp__a__c:ok", "tool_failed"],
  ["mcp__a__b:unfinished", "tool_failed"],
  ["mcp__a__b:error mcp__a__b:ok", "succeeded"],
])("the calls %s are %s", (calls, verdict) => expect(verdictOn({ calls })).toBe(verdict));

test("nothing to report is not believed of an agent that was denied anything", () => {
  expect(verdictOn({ calls: "Read:denied Read:ok", answer: "NOTHING TO REPORT" })).toBe("tool_denied");
});

test("a command that always failed is a warning: a failing test suite may be the very news", () => {
  expect(judge(jobWith(), evidenceOf({ calls: "Bash:error" }))).toEqual({
    outcome: { status: "succeeded" },
    warnings: ["Every call to Bash failed."],
  });
});

test("exit 0 with is_error, as after SIGINT, is a failure", () => {
  expect(verdictOn({ ending: { subtype: "success", isError: true, detail: "" } })).toBe("exit");
});

test("a time limit that passes while the API is down may be tried again", () => {
  const evidence = evidenceOf({ interrupted: "timeout", apiError: { kind: "server_error", status: 529 } });
  expect(judge(jobWith(), evidence).outcome).toMatchObject({ reason: "timeout", transient: true });
});

describe("expectations", () => {
  const unmet = (job, facts, runFacts = {}) =>
    unmetExpectations(job, evidenceOf(facts), { sources: [], unwrittenFiles: [], ...runFacts });

  test("a tool must have worked once, and Write stands for Edit", () => {
    const job = jobWith({ tools: ["Read", "Edit(a.md)"], expect: { tools: ["Read", "Edit"] } });
    expect(unmet(job, { calls: "Read:error Write:ok" })).toEqual(["Read was never called with success."]);
    expect(unmet(job, { calls: "Read:error Read:ok Edit:ok" })).toEqual([]);
  });

  test("nothing to report does not excuse a tool or a file", () => {
    const job = jobWith({ expect: { tools: "Read", files: "out.md" } });
    expect(unmet(job, { answer: "NOTHING TO REPORT" }, { unwrittenFiles: ["out.md"] })).toHaveLength(2);
  });

  test("figures in a structured answer are read from its values", () => {
    const job = jobWith({ expect: { schema: "s.json", figures: true } }, { "s.json": { type: "object" } });
    const answer = JSON.stringify({ "top 30": [{ text: "Spend:\n4812 euros", clicks: 977 }], none: null });
    expect(unmet(job, { answer, schemaErrors: [] }, { sources: ["4812"] })).toEqual([
      "These figures are in no input and no tool result: 977.",
    ]);
    expect(unmet(job, { answer, schemaErrors: ["/a must be string"], toolResults: ["977 4812"] })).toEqual([
      "The answer does not fit the schema: /a must be string.",
    ]);
  });

  test("the repair message lists each fault, and offers the honest way out", () => {
    expect(repairMessage(["A.", "B."])).toMatch(/- A\.\n- B\.\n.*GAVE UP/);
  });
});
