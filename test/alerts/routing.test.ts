import { expect, test } from "vitest";
import { alertChannels } from "../../src/alerts/routing.ts";
import { loadProject } from "../../src/config/project.ts";
import { channelHealth } from "../../src/store/outbox.ts";
import { MINUTE } from "../../src/time.ts";
import { projectFolder, testProject, writeFiles } from "../support/project.ts";
import { testQueue } from "../support/queue.ts";
import { alertDesk, problem } from "./desk.ts";

const channels = {
  ops: { type: "bell" },
  client: { type: "bell" },
  mail: { type: "email", url: "smtp://127.0.0.1", from: "a@agency.test" },
};
const report = { deliver: { channel: "client" } };

test("by default, alerts go to the channels that carry no results and have a recipient of their own", () => {
  expect(alertChannels(testProject({ settings: { channels }, jobs: { report } }))).toEqual(["ops"]);
});

test("a job's notify comes before the project's", () => {
  const jobs = { quiet: { notify: { failure: [] } }, own: { notify: { failure: "ops" } }, plain: {} };
  const project = testProject({ settings: { channels, notify: { failure: "client" } }, jobs });
  const routes = Object.keys(jobs).map((name) => alertChannels(project, project.jobs.get(name)));
  expect(routes).toEqual([[], ["ops"], ["client"]]);
});

test.each([
  ["bad YAML", "deliver: [{ channel: client\nnotify: { failure: [ops] }", ["ops"]],
  [
    "a misspelt key",
    "# ask ops\r\ndeliver:\r\n  - chanel: 'Client'\r\nnotify:\r\n  failure: ops\r\n",
    ["ops"],
  ],
  ["a misspelt channel", "prompt: prompts/task.md\ndeliver: { channel: clinet }", ["ops"]],
  ["UTF-16", Buffer.from("\ufeffdeliver: { channel: client }", "utf16le"), ["ops"]],
  ["bytes that are no text", Buffer.from([0xff, 0x41, 0xc3]), []],
])("a job file with %s keeps its client's channel out of the alerts", (_, content, expected) => {
  const project = loadProject(
    projectFolder({ settings: { channels }, files: { "jobs/report.yaml": content } }),
    {},
  );
  expect([...project.broken.keys()]).toEqual(["report"]);
  expect(alertChannels(project)).toEqual(expected);
});

test("a client's channel gets no alerts after its job file is emptied", async () => {
  const desk = await alertDesk({ channels: ["ops", "client"], jobs: { report } });
  await desk.signal();
  writeFiles(desk.runtime.project.root, { "jobs/report.yaml": "" });
  desk.runtime.project = loadProject(desk.runtime.project.root, {});
  await desk.signal(problem());
  expect([desk.titles("ops"), desk.titles("client")]).toEqual([["triage failed"], []]);
});

test("alerts that wait for a channel are not sent once it has become a client's", async () => {
  const desk = await alertDesk({ channels: ["ops", "client"] });
  const { root } = desk.runtime.project;
  desk.client.answer = () => ({ status: 502 });
  await desk.signal(problem());
  desk.client.answer = () => {};
  writeFiles(root, { "jobs/report.yaml": { prompt: "prompts/task.md", ...report } });
  desk.runtime.project = loadProject(root, {});
  await desk.pass(MINUTE);
  expect([desk.titles("ops"), desk.titles("client")]).toEqual([["triage failed"], []]);
  expect(await channelHealth(desk.runtime.db)).toEqual([]);
});

test("successes go only where notify.success sends them", async () => {
  const jobs = { triage: { notify: { success: "feed" } }, other: {} };
  const desk = await alertDesk({ channels: ["ops", "feed"], jobs });
  await desk.signal(
    ...Object.keys(jobs).map((job) => problem({ kind: "success", job, subject: job, title: job })),
  );
  expect([desk.titles("ops"), desk.titles("feed")]).toEqual([[], ["triage"]]);
});

test("a channel that hears of failures and successes gets a good batch's summary once", async () => {
  const notify = { failure: ["ops", "both"], success: ["feed", "both"] };
  const job = { for_each: "l.yaml" };
  const queue = await testQueue({ jobs: { a: job }, files: { "l.yaml": ["x", "y"] } });
  await queue.add("a");
  await queue.drain();
  const desk = await alertDesk({ channels: ["ops", "feed", "both"], jobs: { a: { notify } } });
  await desk.signal(...(await queue.signals("notice")), ...(await queue.signals("success")));
  expect(["ops", "feed", "both"].map((name) => desk.titles(name))).toEqual(Array(3).fill(["a: 2 sent"]));
});
