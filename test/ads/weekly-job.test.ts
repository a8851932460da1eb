import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { bundledClaude } from "../../src/agent/binary.ts";
import { runleash, runleashJson } from "../support/cli.ts";
import { startMailServer } from "../support/mail-server.ts";
import { call, testModel } from "../support/model.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";
import { DIALECTS, delivery, expectedTotals, WEEK_OF } from "./generate.js";

const RUN = ["run", "ads-weekly", "--date", WEEK_OF];
const saying = (summary) => call("StructuredOutput", { summary, findings: [], recommendations: [] });

/** The shipped job, clients and samples, with mail and alerts going to loopback. */
async function agency(...turns) {
  const [model, mail, ops] = await Promise.all([testModel(...turns), startMailServer(), startReceiver()]);
  const channels = {
    mail: { type: "email", url: mail.url, from: "reports@agency.example" },
    ops: { type: "http", url: ops.url },
  };
  const folder = scratchFolder({ "runleash.yaml": { channels } });
  for (const path of ["jobs/ads-weekly.yaml", "prompts", "clients.yaml", "exports"]) {
    cpSync(path, join(folder, path), { recursive: true });
  }
  const json = (...args) => runleashJson(folder, args, { env: model.env });
  return { folder, model, mails: mail.mails, alerts: ops.accepted, json };
}

test("each client's report waits for approval and goes to that client, and a client with bad data is not skipped", async () => {
  const { folder, model, mails, alerts, json } = await agency(saying("{spend} ({spend.change})"));
  writeFiles(folder, { "exports/sample-dental/google.csv": DIALECTS["google-en"](delivery(1), "USD") });

  const runs = Object.fromEntries((await json(...RUN)).map((run) => [run.item, run]));
  expect(runs).toMatchObject({
    "sample-outdoor": { status: "awaiting_approval" },
    "sample-chocolaterie": { status: "awaiting_approval" },
    "sample-dental": { reason: "prepare", usd: 0, message: expect.stringContaining("Mixed currencies") },
  });
  expect(model.requests.map(({ tools }) => tools)).toEqual([["StructuredOutput"], ["StructuredOutput"]]);
  expect(JSON.stringify(alerts)).toContain("Mixed currencies");
  expect(mails).toEqual([]);

  await json("approve", "--job", "ads-weekly");
  const pageFor = (address) =>
    mails
      .find(({ recipients }) => recipients.join() === address)
      .attachments[0].content.toString()
      .replace(/\s/g, " ");
  expect(mails).toHaveLength(2);
  expect(pageFor("reports@outdoor.example")).toContain("$6,020.27 (up 20.8%)");
  expect(pageFor("rapports@chocolaterie.example")).toContain("1 661,05 € (en baisse de 23,9 %)");
  expect(readFileSync(join(folder, "reports/sample-outdoor/2027-01-04.md"), "utf8")).toContain("$6,020.27");
});

test("a client needs only a name, an address and exports, and the page stays on disk", async () => {
  const { folder, mails, json } = await agency(saying("{overview}"));
  writeFiles(folder, {
    "clients.yaml": [{ name: "acme", email: "a@acme.example", exports: "exports/sample-outdoor" }],
  });
  await json(...RUN);
  await json("approve", "--job", "ads-weekly");
  expect(mails).toMatchObject([{ subject: "ads-weekly, acme, 2027-01-04" }]);
  expect(readFileSync(join(folder, "reports/acme/2027-01-04.html"), "utf8")).toContain("$6,020.27");
});

test("a model that insists on a figure of its own is told once, and nothing is sent", async () => {
  const { folder, model, mails, json } = await agency(saying("Sales rose 40%."));
  expect(await json(...RUN, "--item", "sample-dental")).toMatchObject({
    status: "failed",
    reason: "expectation",
  });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].text).toContain('"40" is a figure of your own');
  expect([mails, existsSync(join(folder, "reports"))]).toEqual([[], false]);
});

test("500 campaigns take one request, a tenth of what the plain command sends for 40", async ({
  annotate,
}) => {
  const { folder, model, json } = await agency(saying("{overview}"));
  for (const campaigns of [40, 500]) {
    writeFiles(folder, {
      "exports/sample-chocolaterie/synthetic-meta.csv": DIALECTS["meta-en"](delivery(campaigns)),
    });
    expect(await json(...RUN, "--item", "sample-chocolaterie")).toMatchObject({
      status: "awaiting_approval",
    });
  }
  const [small, large, ...more] = model.requests.map(({ bytes }) => bytes);
  expect(more).toEqual([]);
  expect(large).toBeLessThan(small * 1.02);

  const cwd = scratchFolder({ "meta.csv": DIALECTS["meta-en"](delivery(40)) });
  const plain = await testModel(call("Read", { file_path: join(cwd, "meta.csv") }), "The report.");
  const flags = [
    "--max-turns",
    "4",
    "--max-budget-usd",
    "1",
    "--allowedTools",
    "Read",
    "--settings",
    '{"disableAllHooks":true}',
  ];
  await execa(bundledClaude(), ["-p", ...flags], {
    cwd,
    input: "Write the weekly report from meta.csv.",
    env: { ...plain.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    extendEnv: false,
  });
  expect(plain.requests.at(-1).results[0].text).toContain("Campaign 40");
  const plainBytes = plain.requests.reduce((sum, { bytes }) => sum + bytes, 0);
  await annotate(
    `request bytes: ${small} for 40 campaigns, ${large} for 500, ${plainBytes} for the plain command`,
  );
  expect(plainBytes).toBeGreaterThan(10 * large);
});

test("`ads facts` takes an empty value as none, and names a wrong one", async () => {
  const rows = delivery(3);
  const folder = scratchFolder({ "in/a.csv": DIALECTS["google-fr-utf16"](rows) });
  const facts = [
    "-C",
    "in",
    "ads",
    "facts",
    "a.csv",
    "",
    "--week-of",
    WEEK_OF,
    "--timezone=",
    "--meta-account=",
  ];
  expect((await runleashJson(folder, facts)).total).toMatchObject(expectedTotals(rows));
  expect(await runleash(folder, [...facts, "--week-of", "04/01/2027"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("a date such as 2027-01-04"),
  });
});
