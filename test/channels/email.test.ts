import { expect, test } from "vitest";
import { startMailServer } from "../support/mail-server.ts";
import { failure, result, sendThrough } from "./messages.ts";

const email = (url, more) => ({
  type: "email",
  url,
  from: "Reports <reports@agency.test>",
  to: "ops@agency.test",
  ...more,
});
const refusal = (responseCode) => Object.assign(new Error("Not today"), { responseCode });

test("a result is Markdown as text and as safe HTML, with its attachments", async () => {
  const { url, mails } = await startMailServer();
  const text = [
    "# Café\n\n| a | b |\n| - | -: |\n| 1 | 2 |\n\n.\n",
    '<script>alert(1)</script> <img src="http://evil.test/a"> ![x](http://evil.test/b) [bank](http://evil.test/c)',
  ].join("\n");
  const attachments = [{ name: "charts/report.bin", content: Buffer.from([0, 255, 13, 10]) }];
  const title = "Week 1 €\r\nBcc: spy@evil.test";
  await sendThrough(email(url), {
    ...result,
    title,
    text,
    attachments,
    to: ["a@client.test; B <b@client.test>"],
  });

  const [mail] = mails;
  expect(mail.recipients).toEqual(["a@client.test", "b@client.test"]);
  expect(mail.subject).toBe("Week 1 € Bcc: spy@evil.test");
  expect(mail.text.trim()).toBe(text);
  expect(mail.html).toMatch(/<h1>Café<\/h1>\s*<table.*text-align:right">2<\/td>/s);
  expect(mail.html).not.toMatch(/<(script|img|a)\b/);
  expect(mail.html).toContain("[bank](http://evil.test/c)");
  expect(mail.attachments).toMatchObject([{ filename: "report.bin", content: attachments[0].content }]);
});

test("an alert is plain text to the channel's own recipients, with the same id on each try", async () => {
  const { url, mails } = await startMailServer();
  await sendThrough(email(url), { ...failure, to: ["a@client.test"] });
  await sendThrough(email(url), failure);
  expect(mails[0]).toMatchObject({
    recipients: ["ops@agency.test"],
    subject: "[runleash] 🔴 triage failed",
    html: false,
  });
  expect(mails[0].text).toContain("Next: runleash show run12345");
  expect(mails[1].messageId).toBe(mails[0].messageId);
});

test("logs in with a password from the URL or from its own key", async () => {
  const { url, mails } = await startMailServer({
    onAuth: ({ username, password }, _, done) =>
      done(password === "p@ss/w%rd" ? null : refusal(535), { user: username }),
  });
  await sendThrough(email(url.replace("//", "//me%40a.test:p%40ss%2Fw%25rd@")), failure);
  await sendThrough(email(url, { user: "me@a.test", password: "p@ss/w%rd" }), failure);
  expect(mails.map(({ user }) => user)).toEqual(["me@a.test", "me@a.test"]);
  await expect(sendThrough(email(url, { user: "me", password: "wrong" }), failure)).rejects.toMatchObject({
    permanent: true,
    outcomeUnknown: false,
  });
});

test("sends nothing in the clear to a server that is not named as this machine, unless told to", async () => {
  const { port, mails } = await startMailServer();
  const url = `smtp://0.0.0.0:${port}`; // The same server, under a name that is not exempt.
  await expect(sendThrough(email(url), failure)).rejects.toThrow(/STARTTLS/);
  expect(mails).toEqual([]);
  await sendThrough(email(url, { tls: false }), failure);
  expect(mails).toHaveLength(1);
});

test.each([
  [451, false],
  [550, true],
])("a %i reply is permanent: %s", async (code, permanent) => {
  const { url } = await startMailServer({ onRcptTo: (_, __, done) => done(refusal(code)) });
  await expect(sendThrough(email(url), failure)).rejects.toMatchObject({ permanent, outcomeUnknown: false });
});

test("one refused recipient among several is not passed over in silence", async () => {
  const { url, mails } = await startMailServer({
    onRcptTo: ({ address }, _, done) => done(address.startsWith("gone") ? refusal(550) : null),
  });
  await expect(
    sendThrough(email(url), { ...result, to: ["a@client.test", "gone@client.test"] }),
  ).rejects.toThrow("the server refused gone@client.test; the other recipients have the email");
  expect(mails).toHaveLength(1);
});

test.each(["nobody", "a@client.test b@client.test", "a@client.test\r\nBcc: b@evil.test", ""])(
  "%j is no recipient, and nobody else gets the result instead",
  async (to) => {
    const { url, mails } = await startMailServer();
    await expect(sendThrough(email(url), { ...result, to: [to] })).rejects.toThrow("is not an email address");
    expect(mails).toEqual([]);
  },
);

test.each([
  ["onConnect", false],
  ["onData", true],
])("interrupted during %s, the outcome is unknown: %s", async (moment, outcomeUnknown) => {
  const interrupt = new AbortController();
  const { url } = await startMailServer({ [moment]: () => interrupt.abort() });
  await expect(sendThrough(email(url), result, { signal: interrupt.signal })).rejects.toMatchObject({
    permanent: false,
    outcomeUnknown,
  });
});
