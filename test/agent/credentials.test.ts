import { expect, test } from "vitest";
import { runJob } from "../support/agent.ts";
import { DUMMY_KEY, testModel } from "../support/model.ts";
import { scratchFolder } from "../support/project.ts";

const STORED = "dummy-stored-login";
const TOKEN = "dummy-login-token";
const noKey = { ANTHROPIC_API_KEY: undefined };

function loggedIn() {
  const claudeAiOauth = {
    accessToken: STORED,
    expiresAt: 4e12,
    scopes: ["user:inference"],
    subscriptionType: "max",
  };
  return { HOME: scratchFolder({ ".claude/.credentials.json": { claudeAiOauth } }) };
}

function paidWith({ requests: [{ headers }] }) {
  return [headers["x-api-key"], headers.authorization?.replace("Bearer ", "")].filter(Boolean);
}

test.each([
  [
    "a key from .env",
    () => ({ env: noKey, files: { ".env": `ANTHROPIC_API_KEY=${DUMMY_KEY}` } }),
    DUMMY_KEY,
    /API key/,
  ],
  [
    "a stored login",
    () => ({ env: { ...loggedIn(), ...noKey } }),
    STORED,
    /stored Claude login \(Claude Max\)/,
  ],
  [
    "the login that is chosen over a key",
    () => ({ env: loggedIn(), settings: { auth: "login" } }),
    STORED,
    /login/,
  ],
  [
    "the key that is chosen over a login",
    () => ({ env: loggedIn(), settings: { auth: "key" } }),
    DUMMY_KEY,
    /API key/,
  ],
  [
    "a login token",
    () => ({ env: { CLAUDE_CODE_OAUTH_TOKEN: TOKEN }, settings: { auth: "login" } }),
    TOKEN,
    /login token/,
  ],
])("%s pays, and is named", async (_, options, credential, words) => {
  const { model, evidence } = await runJob(options());
  expect(paidWith(model)).toEqual([credential]);
  expect(evidence.guard.credential).toMatch(words);
});

test.each([
  ["a key and a stored login", () => ({ env: loggedIn() }), /Both ANTHROPIC_API_KEY and a Claude login/],
  [
    "a key and a login token",
    () => ({ env: { CLAUDE_CODE_OAUTH_TOKEN: TOKEN } }),
    /`auth: key` or `auth: login`/,
  ],
  ["no credential", () => ({ env: noKey }), /\/claude auth login` .* ANTHROPIC_API_KEY in \.env/],
  ["a login job with only a key", () => ({ settings: { auth: "login" } }), /there is no Claude login/],
  [
    "a key job with only a login",
    () => ({ env: { ...loggedIn(), ...noKey }, settings: { auth: "key" } }),
    /ANTHROPIC_API_KEY is not/,
  ],
])("%s is refused before any request", async (_, options, message) => {
  const { outcome, model, evidence } = await runJob(options());
  expect(outcome).toMatchObject({ reason: "auth", message: expect.stringMatching(message) });
  expect(model.requests).toEqual([]);
  expect(evidence).toMatchObject({ prompted: false, usd: 0 });
});

test("a rehearsal gets no real credential, and goes round the proxy to the scripted model", async () => {
  const [stand, proxy] = await Promise.all([testModel("Rehearsed."), testModel("Proxied.")]);
  const env = {
    ...loggedIn(),
    CLAUDE_CODE_OAUTH_TOKEN: TOKEN,
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
  };
  const { evidence, model } = await runJob({ env, rehearsalUrl: stand.url });
  expect(evidence.answer).toBe("Rehearsed.");
  expect(paidWith(stand)).toEqual(["rehearsal"]);
  expect(model.requests).toEqual([]);
});
