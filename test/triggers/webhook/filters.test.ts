import { expect, test } from "vitest";
import { testProject } from "../../support/project.ts";
import { fromGitHub, testListener, webhookJob } from "../../support/webhooks.ts";

const BODY = `{
  "action": "opened", "number": 7, "draft": false, "milestone": null, "note": "say \\"12345678901234567890\\"",
  "id": 820982911946154508, "huge": 1e999,
  "labels": [{ "name": "bug" }, { "name": "ui" }], "tags": ["a", "b"], "sender": { "login": "my-bot" }
}`;

test.each([
  [{ when: { action: ["opened", "reopened"], number: 7, draft: false } }, undefined],
  [{ when: { action: "opened", number: 8 } }, "when: number must be 8, but is 7"],
  [{ when: { "labels.name": "ui", tags: "b", "labels.0.name": "bug" } }, undefined],
  [{ when: { "labels.name": "docs" } }, "when: labels.name must be docs, but is bug, ui"],
  [{ when: { "issue.state": "open" } }, "when: issue.state must be open, but is missing"],
  [{ when: { milestone: null, absent: null, constructor: null } }, undefined],
  [{ when: { sender: null } }, "when: sender must be null, but is {...}"],
  [{ when: { id: "820982911946154508", note: 'say "12345678901234567890"', huge: "1e999" } }, undefined],
  [{ unless: { id: "820982911946154509" } }, undefined],
  [{ unless: { action: "closed", "sender.login": "my-bot" } }, "unless: sender.login is my-bot"],
])("%j", async (filters, detail) => {
  const hooks = await testListener(filters);
  const answer = await hooks.post(fromGitHub(BODY));
  expect([answer.status, answer.detail]).toEqual([200, detail]);
  expect(await hooks.runs()).toHaveLength(detail ? 0 : 1);
});

test("a replay cannot slip past a filter under another Content-Type", async () => {
  const hooks = await testListener({ unless: { "sender.login": "my-bot" } });
  for (const body of [BODY, `payload=${encodeURIComponent(BODY)}`]) {
    expect((await hooks.post(fromGitHub(body, { "content-type": "text/plain" }))).reason).toBe("filtered");
  }
});

test("a body nested 100,000 deep is filtered like any other", async () => {
  const hooks = await testListener({ when: { "a.b": 1 } });
  const answer = await hooks.post(fromGitHub(`{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`));
  expect(answer.reason).toBe("filtered");
});

test.each([
  [{ secret: undefined }, "on.webhook.secret: is required"],
  [{ secret: "" }, "on.webhook.secret: cannot be empty"],
  [{ secret: [] }, "there is no open mode"],
  [{ from: "githb" }, 'Did you mean "github"?'],
  [{ header: "x-sig" }, 'unknown key "header"'],
  [{ when: { id: 2 ** 60 } }, "put it in quotes"],
  [{ when: { action: [] } }, "needs at least one value"],
  [{ when: { sender: { login: "me" } } }, "sender.login"],
])("the trigger %j is an error", (webhook, message) => {
  expect(() => testProject({ jobs: { hook: webhookJob(webhook) } })).toThrow(message);
});
