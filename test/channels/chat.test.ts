import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startReceiver } from "../support/receiver.ts";
import { failure, result, sendThrough } from "./messages.ts";

// Waiting for a turn moves a faked clock, which the receivers read too.
vi.mock("node:timers/promises", () => ({
  setTimeout: async (ms) => vi.isFakeTimers() && vi.advanceTimersByTime(ms),
}));

const SECRET = "sk-ant-0123456789abcdefghij";
const HOSTILE =
  "<!channel> @everyone <@U1> [bank](http://evil.test) <http://evil.test|bank> {{DATE(2020)}}\n# big";

const cardRuns = (json) => json.attachments[0].content.body.flatMap(({ inlines }) => inlines);

/** Each service as its documents describe it: the path that it takes, its limits, and what a reader sees. */
const SERVICES = {
  slack: {
    channel: (url) => ({ url: `${url}/services/T0/B0/x` }),
    path: "/services/T0/B0/x",
    mostPerSeconds: { 1: 2, 10: 12 },
    takes: ({ json }) => json.text.length <= 4000,
    shown: ({ text }) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
    isInert: (json) => json.mrkdwn === false && !json.unfurl_links && !/[<>]/.test(json.text),
  },
  discord: {
    channel: (url) => ({ url: `${url}/api/webhooks/1/x?thread_id=7` }),
    path: "/api/v10/webhooks/1/x?thread_id=7&wait=true",
    mostPerSeconds: { 2: 5, 60: 30 },
    takes: ({ json }) => json.content.length <= 2000,
    shown: ({ content }) => content.replace(/\\(.)/g, "$1"),
    isInert: (json) => json.allowed_mentions.parse.length === 0 && !/(?<!\\)[[<#]/.test(json.content),
  },
  teams: {
    channel: (url) => ({ url: `${url}/workflows/1?sig=x` }),
    path: "/workflows/1?sig=x",
    mostPerSeconds: { 1: 4 },
    takes: ({ body }) => Buffer.byteLength(body) <= 21_000,
    shown: (json) =>
      cardRuns(json)
        .map(({ text }) => text.replaceAll("\u200b", ""))
        .join("\n"),
    isInert: (json) => cardRuns(json).every(({ type, text }) => type === "TextRun" && !text.includes("{{")),
  },
  telegram: {
    channel: (url) => ({ url, token: "1:abc", chat: -42 }),
    path: "/bot1:abc/sendMessage",
    mostPerSeconds: { 1: 1, 60: 20 },
    takes: ({ json }) => json.chat_id === "-42" && json.text.length <= 4096,
    shown: ({ text }) => text,
    isInert: ({ parse_mode, entities: [only], text }) =>
      !parse_mode && only.type === "pre" && only.length === text.length,
  },
  ntfy: {
    channel: (url) => ({ url: `${url}/ntfy/alerts`, token: "tk_1" }),
    path: "/ntfy/",
    mostPerSeconds: { 1: 60, 60: 72 },
    takes: ({ json, headers }) =>
      headers.authorization === "Bearer tk_1" &&
      json.topic === "alerts" &&
      Buffer.byteLength(json.message) <= 4096 &&
      Buffer.byteLength(json.title) <= 1024,
    shown: ({ title, message }) => `${title}\n${message}`,
    isInert: (json) => Object.keys(json).join() === "topic,title,message,priority",
  },
};

async function startService(type) {
  const { channel, path, takes, shown } = SERVICES[type];
  const receiver = await startReceiver((request) => {
    if (request.url !== path) return { status: 404 };
    return takes(request) ? undefined : { status: 400, body: "invalid_payload" };
  });
  return {
    receiver,
    send: (message) =>
      sendThrough({ type, ...channel(receiver.url) }, message, { env: { ANTHROPIC_API_KEY: SECRET } }),
    texts: () => receiver.accepted.map(shown),
  };
}

describe.each(Object.keys(SERVICES))("%s", (type) => {
  test("shows outside text as it is, with no mention, link or markup", async () => {
    const { send, texts, receiver } = await startService(type);
    await send({ ...failure, text: `${HOSTILE}\x1b\u202e` });
    expect(texts()[0]).toContain(`${HOSTILE}\n`);
    expect(SERVICES[type].isInert(receiver.accepted[0])).toBe(true);
  });

  test("keeps to the service's rate", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => vi.useRealTimers());
    const { send, receiver } = await startService(type);
    const within = (seconds) => receiver.requests.filter(({ at }) => at > performance.now() - seconds * 1000);
    const limits = Object.entries(SERVICES[type].mostPerSeconds);
    receiver.answer = () =>
      limits.some(([seconds, most]) => within(seconds).length > most) ? { status: 429 } : undefined;
    const count = 2 + Math.max(...limits.map(([, most]) => most));
    for (let sent = 0; sent < count; sent++) await send(failure);
    expect(receiver.accepted).toHaveLength(count);
  });

  test("redacts a long error, then cuts it, and keeps the facts", async () => {
    const { send, texts } = await startService(type);
    await send({ ...failure, text: `<&*😀${SECRET}`.repeat(3000) });
    const [text, ...more] = texts();
    expect(more).toEqual([]);
    expect(text).toMatch(/^🔴 triage failed\n+<&\*😀\[redacted\]/);
    expect(text).not.toContain("sk-");
    expect(text).toMatch(
      /\[Cut: \d+ more characters did not fit\]\n+Job: triage · Reason: timeout · Exit code: 143 · Cost: \$0.12 · Run: run12345\nNext: runleash show run12345$/,
    );
  });
});

const lines = (count) => Array.from({ length: count }, (_, index) => `Line ${index} of the report`);

test("a long result comes whole, in numbered parts, without the run's cost", async () => {
  const { send, texts } = await startService("discord");
  await send({ ...result, text: lines(200).join("\n") });
  expect(texts().map((text) => text.split("\n")[0])).toEqual([1, 2, 3].map((n) => `Weekly report (${n}/3)`));
  expect(texts().flatMap((text) => text.split("\n").slice(2))).toEqual(lines(200));
});

test("a Markdown report loses its marks, while code and other results stay as they are", async () => {
  const { send, texts } = await startService("ntfy");
  const kept = "- a_b_c, __init__, 2 * 3, `**x**`\n  - [bank](http://evil.test)\n```\n# **code**\n```";
  const json = JSON.stringify({ path: "C:\\**a**" });
  await send({ ...result, text: `# Week\n\n- **Sale \\[FR]**: sk-ant-**0123**456789abcdefghij\n${kept}` });
  await send({ ...result, text: json });
  expect(texts()).toEqual([
    `Weekly report\nWeek\n\n- Sale [FR]: [redacted]\n${kept}`,
    `Weekly report\n${json}`,
  ]);
});

test("a result too long for eight parts says that it was cut", async () => {
  const { send, texts } = await startService("ntfy");
  await send({ ...result, text: lines(50_000).join("\n") });
  expect(texts()).toHaveLength(8);
  expect(texts()[7]).toMatch(/\[Cut: \d+ more characters did not fit\]$/);
});

test("a later part that is told to wait is sent again by itself", async () => {
  const { send, texts, receiver } = await startService("discord");
  receiver.answer = () =>
    receiver.requests.length === 2 ? { status: 429, body: '{"retry_after": 0.01}' } : undefined;
  await send({ ...result, text: lines(100).join("\n") });
  expect(texts().flatMap((text) => text.split("\n").slice(2))).toEqual(lines(100));
});

test("a result that breaks off says how much arrived, and is not safe to repeat", async () => {
  const { send, receiver } = await startService("discord");
  receiver.answer = () => (receiver.accepted.length > 0 ? { status: 404 } : undefined);
  await expect(send({ ...result, text: lines(100).join("\n") })).rejects.toMatchObject({
    message: expect.stringContaining("only 1 of 2 parts arrived"),
    outcomeUnknown: true,
  });
});
