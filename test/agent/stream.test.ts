import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEvent } from "../../src/agent/events.ts";
import { linesOf } from "../../src/agent/lines.ts";
import { Recorder } from "../../src/agent/recorder.ts";
import { ToolLog } from "../../src/agent/tool-log.ts";
import { Transcript } from "../../src/agent/transcript.ts";
import { rememberSecret } from "../../src/redaction.ts";
import { judge } from "../../src/verdict/judge.ts";
import { runJob } from "../support/agent.ts";
import { call } from "../support/model.ts";
import { testProject } from "../support/project.ts";

function replay(job, lines) {
  const recorder = new Recorder(new ToolLog(job, "/work", () => {}));
  recorder.beginExchange();
  for (const event of lines.map(parseEvent)) if (event) recorder.record(event);
  const evidence = recorder.evidence("");
  return { evidence, ...judge(job, evidence) };
}

/** Puts `value` in the place of one part of `json`, which `way` leads to. */
function spoil(json, [step, ...way], value) {
  const keys = Object.keys(typeof json === "object" ? (json ?? {}) : {});
  if (step === undefined || keys.length === 0) return value;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(json), { [key]: spoil(json[key], way, value) });
}

test("lines are the same however the stream is cut, and one that is too long is only counted", async () => {
  const lines = fc.array(
    fc.string({ unit: "binary", minLength: 1 }).map((line) => line.replaceAll("\n", " ")),
  );
  const property = fc.asyncProperty(lines, fc.array(fc.nat(300)), async (written, places) => {
    const bytes = Buffer.from(written.join("\n"));
    const cuts = [0, ...places.sort((a, b) => a - b)];
    const read = [];
    for await (const line of linesOf(
      cuts.map((at, index) => bytes.subarray(at, cuts[index + 1])),
      30,
    ))
      read.push(line);
    const size = Buffer.byteLength;
    expect(read).toEqual(written.map((line) => (size(line) > 30 ? { dropped: size(line) } : line)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("no damage to one event of a real stream throws, or turns a denied write into a success", async () => {
  const turns = [call("Write", { file_path: "a.md", content: "x" }), "Written."];
  const { evidence, request } = await runJob({ job: { tools: "Edit(docs/**)" }, turns });
  const lines = evidence.transcript.trim().split("\n");
  expect(replay(request.job, lines).outcome.reason).toBe("tool_denied");
  const damage = fc.oneof(
    fc.tuple(fc.array(fc.nat(), { maxLength: 5 }), fc.jsonValue()).map(
      ([way, value]) =>
        (line) =>
          JSON.stringify(spoil(JSON.parse(line), way, value)),
    ),
    fc.nat(500).map((length) => (line) => line.slice(0, length)),
    fc.string().map((noise) => () => noise),
  );
  const property = fc.property(fc.nat(lines.length - 1), damage, (at, harm) => {
    const { outcome, evidence } = replay(request.job, lines.with(at, harm(lines[at])));
    expect(outcome.status).toBe("failed");
    expect(evidence.usd ?? 0).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("background tasks that are unfinished or stopped at the result fail the run", () => {
  const job = testProject({ jobs: { task: {} } }).jobs.get("task");
  const task = (task_id, status) => ({
    type: "system",
    subtype: status ? "task_notification" : "task_started",
    task_id,
    status,
  });
  const result = { type: "result", subtype: "success", is_error: false, result: "Done." };
  const outcomeOf = (...events) =>
    replay(
      job,
      [...events, result].map((event) => JSON.stringify(event)),
    ).outcome;
  expect(outcomeOf(task("a"), task("b"), task("b", "stopped")).message).toContain("2 background task(s)");
  expect(outcomeOf(task("a"), task("a", "completed")).status).toBe("succeeded");
});

test("a transcript keeps its start and its end, says what it cut, and never cuts a secret in two", () => {
  const secret = "dummy-secret-at-the-cut";
  rememberSecret(secret);
  const transcript = new Transcript();
  transcript.add(JSON.stringify("x".repeat(32 * 1024 - 15) + secret + "x".repeat(50_000)));
  for (let line = 1; line <= 5000; line++) transcript.add(JSON.stringify({ line, text: "x".repeat(1000) }));
  const events = transcript
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events[0].start).toContain("x[redacted]");
  expect(events.at(-1).line).toBe(5000);
  const gap = events.find(({ lines }) => lines);
  expect(events.filter(({ line }) => line).length + gap.lines).toBe(5000);
});
