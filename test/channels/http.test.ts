import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { startReceiver } from "../support/receiver.ts";
import { failure, result, sendThrough } from "./messages.ts";

test("posts JSON that the Standard Webhooks library accepts", async () => {
  const { url, requests } = await startReceiver();
  const secret = `whsec_${btoa("a key of thirty-two bytes, or so")}`;
  const attachments = [{ name: "a.bin", content: Buffer.from([0, 255]) }];
  await sendThrough(
    { type: "http", url, secret, headers: { Authorization: { env: "AUTH" } } },
    { ...result, text: "Café 😀", attachments },
    { env: { AUTH: "Bearer abcdefgh" } },
  );
  const [{ body, headers }] = requests;
  expect(new Webhook(secret).verify(body, headers)).toEqual({
    ...result,
    text: "Café 😀",
    attachments: [{ name: "a.bin", base64: "AP8=" }],
  });
  expect(headers).toMatchObject({ authorization: "Bearer abcdefgh", "idempotency-key": result.id });
});

const passing = { permanent: false, outcomeUnknown: false };

test.each([
  [
    { status: 404, body: "Cannot POST /hooks/private-path" },
    { permanent: true, outcomeUnknown: false },
  ],
  [{ status: 302, headers: { location: "/elsewhere" } }, { permanent: true }],
  [{ status: 408 }, passing],
  [{ status: 502 }, { ...passing, retryAfter: undefined }],
  [
    { status: 429, headers: { "retry-after": "30" } },
    { ...passing, retryAfter: 30_000 },
  ],
  [{ status: 429, headers: { "retry-after": "2000" }, body: '{"retry_after":1.5}' }, { retryAfter: 1500 }],
  [{ status: 429, body: '{"ok":false,"parameters":{"retry_after":7}}' }, { retryAfter: 7000 }],
  [{ status: 503, headers: { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" } }, { retryAfter: 3_600_000 }],
  ["reset", { permanent: false, outcomeUnknown: true }],
])("tells what %j means for another try, without the URL", async (reply, meaning) => {
  const { url, requests } = await startReceiver(() => reply);
  const error = await sendThrough({ type: "http", url: `${url}/hooks/private-path` }, failure).catch(
    (e) => e,
  );
  expect(error).toMatchObject(meaning);
  expect(error.message).toMatch(/^Channel "ops": /);
  expect(error.message).not.toContain("private-path");
  expect(requests).toHaveLength(1);
});

test("a reply that echoes the request gives away no part of the URL, and no token", async () => {
  const { url } = await startReceiver(({ url, headers }) => ({
    status: 401,
    body: `${url.replaceAll("&", "&amp;")} ${encodeURIComponent(url)} ${headers.authorization}`,
  }));
  const channel = { type: "http", url: { env: "HOOK" }, headers: { authorization: "Bearer private-token" } };
  const env = { HOOK: `${url}/hooks/private-path?v=1&sig=private-signature` };
  const error = await sendThrough(channel, failure, { env }).catch((e) => e);
  expect(error.message).toContain("HTTP 401");
  expect(error.message).not.toContain("private");
});

test("a receiver that is down has surely received nothing", async () => {
  const receiver = await startReceiver();
  await receiver.close();
  await expect(sendThrough({ type: "http", url: receiver.url }, failure)).rejects.toMatchObject(passing);
});

test.each([
  [{}, "HOOK_URL is not set"],
  [{ HOOK_URL: "hooks.example.com/private" }, "its url is not a valid https:// or http:// address"],
])("a URL that is missing or malformed is a permanent failure", async (env, said) => {
  await expect(
    sendThrough({ type: "http", url: { env: "HOOK_URL" } }, failure, { env }),
  ).rejects.toMatchObject({
    permanent: true,
    message: expect.stringContaining(said),
  });
});
