import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { webhookSchema } from "../../../src/config/webhook-schema.ts";
import { Payload } from "../../../src/triggers/webhook/payload.ts";
import { schemeOf } from "../../../src/triggers/webhook/schemes.ts";
import { keyOf, sign, verify } from "../../../src/triggers/webhook/signature.ts";
import { SECRET } from "../../support/webhooks.ts";

const NOW = Date.UTC(2027, 0, 1);
const BODY = Buffer.from(`{"webhookTimestamp":${NOW}}`);
const seeded = { seed: 20270101, numRuns: 300 };

function verifierFor(trigger) {
  const scheme = schemeOf(webhookSchema.parse({ secret: SECRET, ...trigger }));
  const key = keyOf(scheme, SECRET);
  const accepts = (headers, body = BODY, now = NOW) =>
    "payload" in verify(scheme, [key], { headers, body }, now);
  return { scheme, accepts, signed: sign(scheme, key, BODY, NOW) };
}

/** What Node can hand over as a header: any byte, and the words that the parsers look for. */
const noise = fc.string({
  unit: fc.oneof(
    fc.constantFrom(
      ",",
      " ",
      "=",
      ".",
      "t=",
      "v1=",
      "v1,",
      "v0=",
      "sha256=",
      "-1",
      "1e9",
      String(NOW / 1000),
    ),
    fc.integer({ min: 0, max: 255 }).map(String.fromCharCode),
  ),
});

describe.each([
  ...["github", "gitlab-token", "stripe", "slack", "shopify", "linear", "standard"].map((from) => ({ from })),
  { from: "generic", timestamp_header: "x-time" },
])("$from", (trigger) => {
  const { scheme, accepts, signed } = verifierFor(trigger);
  const header = fc.constantFrom(...Object.keys(signed));
  const entriesOf = (name, value) =>
    name === scheme.header && scheme.separator ? value.split(scheme.separator) : [value];

  test("noise in any header is refused, without an error", () => {
    expect(accepts(signed)).toBe(true);
    const property = fc.property(header, noise, (name, value) => {
      fc.pre(value !== signed[name]);
      expect(accepts({ ...signed, [name]: value })).toBe(false);
    });
    fc.assert(property, seeded);
  });

  test("an edited header passes only if every signed entry is still whole", () => {
    const property = fc.property(header, fc.nat(), fc.nat(3), noise, (name, place, cut, added) => {
      const at = place % (signed[name].length + 1);
      const edited = signed[name].slice(0, at) + added + signed[name].slice(at + cut);
      if (!accepts({ ...signed, [name]: edited })) return;
      expect(entriesOf(name, edited)).toEqual(expect.arrayContaining(entriesOf(name, signed[name])));
    });
    fc.assert(property, seeded);
  });

  test("only a token survives a change to the body", () => {
    const property = fc.property(fc.nat(BODY.length - 1), fc.integer({ min: 1, max: 255 }), (at, bits) => {
      const body = Buffer.from(BODY);
      body[at] ^= bits;
      expect(accepts(signed, body)).toBe(trigger.from === "gitlab-token");
    });
    fc.assert(property, seeded);
  });
});

test.each([
  ["stripe", 300_000, 1000],
  ["linear", 60_000, 1],
])("%s allows %i ms either way, and no more", (from, tolerance, step) => {
  const { accepts, signed } = verifierFor({ from });
  const offsets = [-tolerance - step, -tolerance, tolerance, tolerance + step];
  expect(offsets.map((offset) => accepts(signed, BODY, NOW + offset))).toEqual([false, true, true, false]);
});

test("a body that is not text verifies, and is kept whole", () => {
  const { accepts, signed } = verifierFor({ from: "standard" });
  const body = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const signature = new Webhook(SECRET).sign(signed["webhook-id"], new Date(NOW), body);
  expect(accepts({ ...signed, "webhook-signature": signature }, body)).toBe(true);
  expect(new Payload(body).file).toEqual({ name: "input.txt", content: body });
});
