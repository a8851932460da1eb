import { expect, test } from "vitest";
import { redact, redactBytes, rememberSecret } from "../src/redaction.ts";

test("a secret is hidden in its usual spellings, and so are the token and the password inside one", () => {
  const secret = 'pässw"ord/12345';
  for (const value of [secret, "Bearer abcdef123456", "postgres://me:hunter2hunter2@db/x"])
    rememberSecret(value);
  const spellings = [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    "abcdef123456",
    "hunter2hunter2",
  ];
  expect(spellings.map(redact)).toEqual(Array(5).fill("[redacted]"));
  const bytes = (middle) => Buffer.concat([Buffer.of(0xff, 0), Buffer.from(middle), Buffer.of(0xfe)]);
  expect(redactBytes(bytes(secret))).toEqual(bytes("[redacted]"));
});

test("a value too short to be a secret does not blank ordinary words", () => {
  rememberSecret("report");
  expect(redact("the report, cmVwb3J0")).toBe("the report, cmVwb3J0");
});

test("a secret as long as a bundle of certificates is hidden too", () => {
  const bundle = "0123456789".repeat(5000);
  rememberSecret(bundle);
  expect(redact(`<${bundle}>`)).toBe("<[redacted]>");
});
