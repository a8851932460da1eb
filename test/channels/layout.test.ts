import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeTags, heading, layOut } from "../../src/channels/layout.ts";
import { cleaned } from "../../src/channels/message.ts";
import { rememberSecret } from "../../src/redaction.ts";
import { failure, result } from "./messages.ts";

test("parts always fit, hold no half character, and lose only white space", () => {
  const fits = (text) => Buffer.byteLength(escapeTags(text)) <= 200;
  const texts = fc.string({
    unit: fc.constantFrom("a", " ", "\n", "&", "😀", "é"),
    maxLength: 600,
    size: "max",
  });
  fc.assert(
    fc.property(texts, (text) => {
      const parts = layOut({ ...result, text }, fits, 99);
      expect(parts.every((part) => fits(part) && part.isWellFormed())).toBe(true);
      const joined = parts.map((part) => part.replace(/^.*/, "")).join("");
      expect(joined.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    }),
    { seed: 1 },
  );
});

test("a message whose heading and facts fill the limit is still sent", () => {
  expect(layOut({ ...failure, text: "" }, () => false)).toEqual([expect.stringContaining("triage failed")]);
});

test("each kind of message looks different at a glance", () => {
  const kinds = ["result", "failure", "recovery", "notice", "success"];
  expect(new Set(kinds.map((kind) => [...heading({ ...failure, kind })][0])).size).toBe(kinds.length);
});

test("no part of a secret survives a cut, a control character or an attachment", () => {
  rememberSecret("hunter2-hunter2");
  const message = cleaned({
    ...failure,
    title: `${"x".repeat(192)}hunter2-hunter2`,
    text: "hunter2-\0hunter2",
    attachments: [{ name: "a.txt", content: Buffer.from("hunter2-hunter2") }],
  });
  expect(message.title).toBe(`${"x".repeat(192)}[redact…`);
  expect(message.text).toBe("[redacted]");
  expect(message.attachments[0].content.toString()).toBe("[redacted]");
});
