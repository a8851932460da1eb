import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { runleash, runleashJson, startDaemon, storedRuns } from "../support/cli.ts";
import { call, costing, never, testModel } from "../support/model.ts";
import { projectFolder } from "../support/project.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const HOSTILE = `<img src=x onerror="window.hacked=1"><script>window.hacked=1</script></pre>"'`;

const browser = await launchBrowser();
afterAll(() => browser.close());

/** A daemon with the real CLI, and a signed-in page. Any complaint from the browser fails the test. */
async function openDashboard({ jobs, files, turns = ["Done."], context }) {
  const { env } = await testModel(...turns);
  const folder = projectFolder({ settings: { dashboard: "127.0.0.1:0" }, jobs, files });
  const daemon = await startDaemon(folder, { env });
  const { stdout: link } = await runleash(folder, ["dashboard"]);
  const page = await browser.newPage(context);
  const complaints = [];
  const questions = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security/i.test(message.text()) && complaints.push(message.text()),
  );
  page.on(
    "request",
    (request) => new URL(request.url()).host === new URL(link).host || complaints.push(request.url()),
  );
  page.on("dialog", (dialog) => questions.push(dialog.message()) && dialog.accept());
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(link);
  return {
    page,
    folder,
    env,
    daemon,
    questions,
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    headingSays: (text) => page.getByRole("heading", { level: 1, name: text }).waitFor(),
  };
}

test("run now, watch the timeline live, reject, retry and approve", async () => {
  let answer = () => {};
  const answered = new Promise((resolve) => {
    answer = () => resolve({ text: "The report.", usage: costing(0.25) });
  });
  const { page, folder, questions, press, follow, headingSays } = await openDashboard({
    jobs: { report: { approve: true, deliver: { file: "report.md" } } },
    turns: [call("Glob", { pattern: "*" }), () => answered],
  });
  expect(page.url()).not.toContain("token");
  await press("Run now report");
  expect(questions).toEqual(["Run report now? Its limit is $1.00."]);
  await page.locator(".timeline").getByText("Glob").waitFor();
  await headingSays("running");
  answer();
  await headingSays("awaiting approval");
  expect(await page.locator("main").innerText()).toMatch(/The report\..*Deny rules\s+\d+/s);

  await press("Reject");
  await headingSays("cancelled");
  await press("Retry");
  await headingSays("awaiting approval");
  expect(existsSync(join(folder, "report.md"))).toBe(false);

  await follow("Overview");
  await headingSays("1 thing needs attention");
  await follow("Review");
  await follow("report");
  await press("Approve");
  await headingSays("succeeded");
  expect(readFileSync(join(folder, "report.md"), "utf8")).toContain("The report.");

  await follow("Spend");
  expect(await page.locator(".chart rect").textContent()).toMatch(/report: \$0\.25$/);
});

test("pause, resume and cancel, by keyboard too, and without the script", async () => {
  const { page, folder, press, headingSays } = await openDashboard({
    jobs: { slow: {} },
    turns: [never],
    context: { javaScriptEnabled: false },
  });
  const paused = async () => {
    const { paused, jobs } = await runleashJson(folder, ["status"]);
    return { all: paused, slow: jobs[0].paused };
  };
  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await headingSays("All jobs are paused");
  await press("Resume all");
  await press("Pause slow");
  expect(await paused()).toEqual({ all: false, slow: true });
  await press("Resume slow");
  expect(await paused()).toEqual({ all: false, slow: false });

  await press("Run now slow");
  await press("Cancel");
  await expect.poll(() => storedRuns(folder), { timeout: 20_000 }).toMatchObject([{ status: "cancelled" }]);
});

test("outside text stays text on every page, which fits a phone", async () => {
  const { page, daemon, follow, headingSays } = await openDashboard({
    jobs: {
      hook: { ...webhookJob({ events: ["issues"] }), render: ["./render.sh", "{{result}}", "{{out}}"] },
    },
    files: { "render.sh": '#!/bin/sh\ncp "$1" "$2/report.html"; cat "$1" >&2; exit 1\n' },
    turns: [`${HOSTILE}\n${"W".repeat(300)}`],
    context: { viewport: { width: 360, height: 700 } },
  });
  async function expectAsText(text) {
    expect(await page.locator("main").textContent()).toContain(text);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
    expect(await page.evaluate(() => [window.hacked, document.documentElement.scrollWidth])).toEqual([
      undefined,
      360,
    ]);
  }
  const hook = `${daemon.url}/hooks/hook`;
  await post(hook, fromGitHub({ action: "<img src=x>", issue: { title: HOSTILE } }));
  await post(hook, fromGitHub({}, { "x-github-event": "<img src=x>" }));
  await post(hook, { body: "{}" });

  await follow("Webhooks");
  await page.getByText("It was not signed").waitFor();
  await page.getByText("Its type is not among").waitFor();
  await expectAsText("<img src=x>");
  await follow("Stored and queued.");
  await headingSays("failed: render");
  await page.getByText("inputs/").first().click();
  await expectAsText(HOSTILE);
  const [download] = await Promise.all([page.waitForEvent("download"), follow("result.md")]);
  expect(readFileSync(await download.path(), "utf8")).toContain(HOSTILE);

  for (const [tab, text] of Object.entries({ Overview: HOSTILE, Runs: "<img src=x>", Spend: "hook" })) {
    await follow(tab);
    await expectAsText(text);
  }
  for (const path of ["/runs?job=", "/runs/"]) {
    await page.goto(new URL(path + encodeURIComponent(HOSTILE), page.url()).href);
    await expectAsText(HOSTILE);
  }
});

test("runs are filtered and paged, and a rehearsal is labelled wherever it appears", async () => {
  const { page, folder, env, press, follow } = await openDashboard({
    jobs: { many: { for_each: "items.yaml", rate: "1/day" }, other: {} },
    files: { "items.yaml": Array.from({ length: 60 }, (_, index) => `item${index}`) },
  });
  const rows = async () => {
    await page.waitForLoadState();
    return page.locator("tbody tr").allInnerTexts();
  };
  await runleash(folder, ["run", "other", "--rehearse"], { env });
  await press("Pause many");
  expect((await rows())[1]).toContain("1 rehearsal");
  await press("Run now many");
  await page.waitForURL(/job=many/);
  expect(await rows()).toHaveLength(50);
  await follow("Older");
  expect(await rows()).toHaveLength(10);

  await page.getByLabel("item").selectOption("item7");
  await press("Filter");
  expect(await rows()).toEqual([expect.stringContaining("many / item7")]);
  await page.getByLabel("job").selectOption("");
  await page.getByLabel("status").selectOption("succeeded");
  await press("Filter");
  expect(await rows()).toEqual([expect.stringMatching(/other.*rehearsal/s)]);
  await follow("other");
  await page.getByText("A rehearsal: a scripted model answered").waitFor();
  expect(await page.getByRole("button").count()).toBe(0);
});

test("a page whose daemon has stopped says so", async () => {
  const { page, daemon } = await openDashboard({ jobs: {} });
  expect(await page.getByRole("alert").count()).toBe(0);
  await daemon.stop();
  await page.getByRole("alert").getByText("Is the daemon running?").waitFor();
});
