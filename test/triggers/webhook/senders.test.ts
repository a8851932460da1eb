import { sign as signAsGitHub } from "@octokit/webhooks-methods";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pruneWebhookRecords } from "../../../src/store/webhook-log.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../src/time.ts";
import { fromGitHub, hmac, SECRET, testListener } from "../../support/webhooks.ts";

const seconds = (at) => Math.floor(at / SECOND);

function standardHeaders(prefix) {
  return (body, at, id = "msg_1") => ({
    [`${prefix}-id`]: id,
    [`${prefix}-timestamp`]: seconds(at),
    [`${prefix}-signature`]: new Webhook(SECRET).sign(id, new Date(at), body),
  });
}

const hubHeaders = async (body) => ({ "x-hub-signature-256": await signAsGitHub(SECRET, body) });

/** Each sender's headers, from its own library where that can sign. */
const SIGNERS = {
  github: async (body) => ({ "x-github-event": "issues", ...(await hubHeaders(body)) }),
  gitlab: standardHeaders("webhook"),
  "gitlab-token": () => ({ "x-gitlab-token": SECRET }),
  stripe: (payload, at) => ({
    "stripe-signature": Stripe.webhooks.generateTestHeaderString({
      payload,
      secret: SECRET,
      timestamp: seconds(at),
    }),
  }),
  slack: (body, at) => ({
    "x-slack-request-timestamp": seconds(at),
    "x-slack-signature": `v0=${hmac(`v0:${seconds(at)}:${body}`)}`,
  }),
  shopify: (body) => ({ "x-shopify-topic": "orders/paid", "x-shopify-hmac-sha256": hmac(body, "base64") }),
  meta: hubHeaders,
  linear: (body) => ({ "linear-signature": hmac(body) }),
  sentry: (body) => ({ "sentry-hook-resource": "issue", "sentry-hook-signature": hmac(body) }),
  standard: standardHeaders("webhook"),
  svix: standardHeaders("svix"),
  generic: (body) => ({ "x-signature": hmac(body) }),
};

async function from(sender, payload, at = Date.now(), id = undefined) {
  const stamped = sender === "linear" ? { ...payload, webhookTimestamp: at } : payload;
  const body = typeof payload === "string" ? payload : JSON.stringify(stamped);
  return { body, headers: await SIGNERS[sender](body, at, id) };
}

function advanceClock(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => vi.useRealTimers());
}

const gitlabIssue = { object_kind: "issue", object_attributes: { action: "open" } };

describe.each([
  ["github", "issues.opened", { action: "opened" }],
  ["gitlab", "Issue Hook", gitlabIssue],
  ["gitlab-token", "issue.open", gitlabIssue],
  ["stripe", "invoice.*", { id: "evt_1", type: "invoice.paid" }],
  ["slack", "app_mention", { type: "event_callback", event_id: "Ev1", event: { type: "app_mention" } }],
  ["shopify", "orders/paid", { id: 1 }],
  ["meta", "leadgen", { object: "page", entry: [{ changes: [{ field: "feed" }, { field: "leadgen" }] }] }],
  ["linear", "Issue", { type: "Issue", action: "create" }],
  ["sentry", "issue.created", { action: "created", actor: { type: "application", id: "sentry" } }],
  ["standard", "user.created", { type: "user.created" }],
  ["svix", "user.created", { type: "user.created" }],
  ["generic", "deploy", { type: "deploy" }],
])("%s", (sender, event, payload) => {
  test(`${event} starts one run, however often it is resent`, async () => {
    const hooks = await testListener({ from: sender, events: event });
    expect((await hooks.post(await from(sender, payload))).status).toBe(200);
    advanceClock(sender === "generic" ? 4 * MINUTE : 3 * DAY);
    await pruneWebhookRecords(hooks.runtime.db, Date.now());
    expect((await hooks.post(await from(sender, payload))).status).toBe(200);
    expect(await hooks.runs()).toHaveLength(1);
    const another = { ...payload, id: "evt_2", event_id: "Ev2" };
    await hooks.post(await from(sender, another, Date.now(), "msg_2"));
    expect(await hooks.runs()).toHaveLength(2);
  });

  test("another type of event gets a 200, another secret a 401, and neither runs", async () => {
    const jobs = { other: { on: { webhook: { from: sender, secret: "whsec_b3RoZXItc2VjcmV0" } } } };
    const hooks = await testListener({ from: sender, events: "something-else" }, { jobs });
    expect((await hooks.post(await from(sender, payload))).status).toBe(200);
    expect((await hooks.post(await from(sender, payload), "other")).status).toBe(401);
    expect(await hooks.runs()).toEqual([]);
  });
});

test.each(["gitlab", "stripe", "slack", "linear", "svix"])(
  "%s: the time is checked both ways",
  async (sender) => {
    const hooks = await testListener({ from: sender });
    const sentAt = async (offset) => hooks.post(await from(sender, {}, Date.now() + offset));
    expect(await sentAt(-HOUR)).toMatchObject({ status: 401, reason: "stale", detail: "signed 60m ago" });
    expect(await sentAt(HOUR)).toMatchObject({ status: 401, detail: "signed 60m in the future" });
  },
);

test("Stripe's retry is known by its id, though its body changed", async () => {
  const hooks = await testListener({ from: "stripe" });
  await hooks.post(await from("stripe", { id: "evt_1", pending_webhooks: 2 }));
  const retry = await from("stripe", { id: "evt_1", pending_webhooks: 1 });
  expect((await hooks.post(retry)).reason).toBe("duplicate");
});

test("GitLab's signature never falls back to its token", async () => {
  const hooks = await testListener({ from: "gitlab" });
  expect((await hooks.post(await from("gitlab-token", gitlabIssue))).reason).toBe("unsigned");
});

test("Shopify's newer headers have no X-", async () => {
  const hooks = await testListener({ from: "shopify", events: "orders/paid" });
  const headers = { "shopify-topic": "orders/paid", "shopify-hmac-sha256": hmac("{}", "base64") };
  expect((await hooks.post({ body: "{}", headers })).reason).toBe("accepted");
});

test("a Standard secret that is not base64 accepts nothing", async () => {
  const hooks = await testListener({ from: "standard", secret: "whsec_" });
  expect((await hooks.post(await from("standard", {}))).reason).toBe("no_secret");
});

describe("generic", () => {
  test("an identical body is a duplicate for five minutes only", async () => {
    const hooks = await testListener({ from: "generic" });
    const reasons = [];
    for (const wait of [0, 4, 2, 4]) {
      advanceClock(wait * MINUTE);
      reasons.push((await hooks.post(await from("generic", "disk full"))).reason);
    }
    expect(reasons).toEqual(["accepted", "duplicate", "accepted", "duplicate"]);
  });

  test("with a signed time, only a replay is one", async () => {
    const scheme = { header: "X-Sig", prefix: "sha256=", encoding: "base64", timestamp_header: "X-Time" };
    const hooks = await testListener({ from: "generic", ...scheme });
    const now = seconds(Date.now());
    const reasons = [];
    for (const time of [now, now, now - 1, now - 3600]) {
      const headers = { "x-time": time, "x-sig": `sha256=${hmac(`${time}.{}`, "base64")}` };
      reasons.push((await hooks.post({ body: "{}", headers })).reason);
    }
    expect(reasons).toEqual(["accepted", "duplicate", "accepted", "stale"]);
  });

  test("with id_field, ids are told apart past 2^53 and never forgotten", async () => {
    const hooks = await testListener({ from: "generic", id_field: "order.id" });
    const reasonFor = async (id, note) =>
      (await hooks.post(await from("generic", `{"order":{"id":${id}},"note":"${note}"}`))).reason;
    expect(await reasonFor("820982911946154508", "a")).toBe("accepted");
    expect(await reasonFor("820982911946154509", "a")).toBe("accepted");
    advanceClock(400 * DAY);
    expect(await reasonFor("820982911946154508", "b")).toBe("duplicate");
  });
});

describe("handshakes start no run", () => {
  test("GitHub's ping, also when replayed as another event", async () => {
    const hooks = await testListener();
    for (const event of ["ping", "issues"]) {
      const ping = fromGitHub({ zen: "Keep it simple.", hook_id: 1 }, { "x-github-event": event });
      expect(await hooks.post(ping)).toMatchObject({ status: 200, reason: "handshake" });
    }
    expect(await hooks.runs()).toEqual([]);
  });

  test("Slack's challenge is echoed only when signed; its certificate check needs no signature", async () => {
    const hooks = await testListener({ from: "slack" });
    const challenge = await from("slack", { type: "url_verification", challenge: "abc123" });
    expect(await hooks.post(challenge)).toMatchObject({ status: 200, text: "abc123" });
    expect((await hooks.post({ body: challenge.body })).text).not.toContain("abc123");
    expect(await hooks.post({ body: "ssl_check=1&token=x" })).toMatchObject({ status: 200, text: "" });
    expect(await hooks.runs()).toEqual([]);
  });

  test("Meta's challenge is echoed for the right token, if it is a number", async () => {
    const hooks = await testListener({ from: "meta", verify_token: "open sesame" });
    const subscribe = async (token, challenge) => {
      const query = { "hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": challenge };
      const response = await fetch(`${hooks.url()}/hooks/hook?${new URLSearchParams(query)}`);
      return response.ok ? response.text() : response.status;
    };
    expect(await subscribe("open sesame", "1158201444")).toBe("1158201444");
    expect(await subscribe(SECRET, "1158201444")).toBe(403);
    expect(await subscribe("open sesame", "<script>")).toBe(403);
  });

  test("the Standard Webhooks challenge", async () => {
    const hooks = await testListener({ from: "standard" });
    const { headers } = await hooks.post({ headers: { "webhook-challenge": "abc123" } });
    expect(headers.get("webhook-challenge-response")).toBe(
      new Webhook(SECRET).endpointVerificationResponse("abc123"),
    );
    expect(await hooks.runs()).toEqual([]);
  });
});

test("a slash command runs, and its user is shown nothing", async () => {
  const hooks = await testListener({ from: "slack", events: "/run" });
  const answer = await hooks.post(await from("slack", "command=%2Frun&text=now&trigger_id=1"));
  expect(answer).toMatchObject({ status: 200, text: "" });
  expect(await hooks.runs()).toMatchObject([{ summary: "slack /run" }]);
});

test.each([
  ["github", { sender: { login: "triage[bot]", type: "Bot" } }],
  ["gitlab", { user: { username: "project_7_bot_a1b2" } }],
  ["gitlab-token", { user_username: "group_7_bot_a1b2" }],
  ["slack", { event: { bot_id: "B1" } }],
  ["slack", { event: { subtype: "bot_message" } }],
  ["slack", { event: { user: "U1" }, authorizations: [{ user_id: "U1", is_bot: true }] }],
])("%s: %j is a bot, which gets a 200 and runs only with `bots`", async (sender, payload) => {
  const jobs = { other: { on: { webhook: { from: sender, secret: SECRET, bots: true } } } };
  const hooks = await testListener({ from: sender }, { jobs });
  for (const job of ["hook", "other"]) {
    expect((await hooks.post(await from(sender, payload), job)).status).toBe(200);
  }
  expect(await hooks.runs()).toMatchObject([{ job: "other" }]);
});
