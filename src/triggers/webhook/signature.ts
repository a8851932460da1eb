import { createHash, createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { UsageError } from "../../errors.ts";
import { formatDuration, MINUTE, SECOND } from "../../time.ts";
import { Payload } from "./payload.ts";
import { type Headers, readHeader, type Scheme, type Stamp } from "./schemes.ts";
import type { Verdict } from "./verdict.ts";

const TOLERANCE = 5 * MINUTE;
/** Linear's advice. */
const TOLERANCE_IN_BODY = MINUTE;

export interface Request {
  headers: Headers;
  body: Buffer;
}

/** A request that the holder of a secret sent. */
export interface Verified {
  headers: Headers;
  payload: Payload;
  stamp: Stamp;
}

export function keyOf(scheme: Scheme, secret: string): Buffer {
  const encoded = secret.replace(/^whsec_/, "");
  if (scheme.encodedKey && !/^[A-Za-z0-9+/]{2,}={0,2}$/.test(encoded)) {
    throw new UsageError("This sender's secret is whsec_ and then base64. Copy it whole from the sender.");
  }
  if (secret === "") throw new UsageError("The secret is empty.");
  return scheme.encodedKey ? Buffer.from(encoded, "base64") : Buffer.from(secret);
}

/** Nothing of the body is parsed until its signature holds. */
export function verify(scheme: Scheme, keys: Buffer[], request: Request, now: number): Verified | Verdict {
  const { headers, body } = request;
  const written = readHeader(scheme, headers, scheme.header);
  if (!written) return { reason: "unsigned", detail: `no ${scheme.header} header` };
  const entries = scheme.separator ? written.split(scheme.separator) : [written];
  const stamp = readStamp(scheme, headers, entries);
  const isSigned = keys.some((key) =>
    scheme.encoding === "token"
      ? isSameSecret(Buffer.from(written, "latin1"), key)
      : isAmong(signatureOf(scheme, key, stamp, body), entries),
  );
  if (!isSigned || (scheme.idHeader && !stamp.id)) return { reason: "bad_signature" };
  const payload = new Payload(body);
  const detail = timeFault(scheme, stamp, payload, now);
  return detail ? { reason: "stale", detail } : { headers, payload, stamp };
}

/** The headers with which the sender would send this body now. */
export function sign(scheme: Scheme, key: Buffer, body: Buffer, now: number): Record<string, string> {
  if (scheme.encoding === "token") return { [scheme.header]: key.toString("latin1") };
  const { time, idHeader } = scheme;
  const stamp = { id: `msg_${randomUUID()}`, timestamp: String(Math.floor(now / SECOND)) };
  const timeEntry = time && "entry" in time ? time.entry + stamp.timestamp + scheme.separator : "";
  return {
    [scheme.header]: timeEntry + signatureOf(scheme, key, stamp, body),
    ...(time && "header" in time && { [time.header]: stamp.timestamp }),
    ...(idHeader && { [idHeader]: stamp.id }),
  };
}

/** Compares hashes, so that not even the secret's length shows in the time taken. */
export function isSameSecret(offered: Buffer, secret: Buffer): boolean {
  const hash = (bytes: Buffer) => createHash("sha256").update(bytes).digest();
  return timingSafeEqual(hash(offered), hash(secret));
}

function signatureOf({ prefix = "", encoding, preamble }: Scheme, key: Buffer, stamp: Stamp, body: Buffer) {
  const hmac = createHmac("sha256", key);
  // Node reads a header's bytes as Latin-1; this gives the same bytes back.
  if (preamble) hmac.update(preamble(stamp), "latin1");
  return prefix + hmac.update(body).digest(encoding === "hex" ? "hex" : "base64");
}

/** Compares the encoded text: decoding would drop junk after a right signature. */
function isAmong(signature: string, entries: string[]): boolean {
  const expected = Buffer.from(signature);
  return entries.some(
    (entry) => Buffer.byteLength(entry) === expected.length && timingSafeEqual(Buffer.from(entry), expected),
  );
}

function readStamp(scheme: Scheme, headers: Headers, entries: string[]): Stamp {
  const { time, idHeader } = scheme;
  const id = idHeader ? readHeader(scheme, headers, idHeader) : "";
  if (!time || "field" in time) return { id, timestamp: "" };
  if ("header" in time) return { id, timestamp: readHeader(scheme, headers, time.header) };
  const entry = entries.findLast((entry) => entry.startsWith(time.entry));
  return { id, timestamp: entry?.slice(time.entry.length) ?? "" };
}

function timeFault({ time }: Scheme, stamp: Stamp, payload: Payload, now: number): string | undefined {
  if (!time) return undefined;
  const [written = "", unit, tolerance] =
    "field" in time
      ? [payload.value(time.field), 1, TOLERANCE_IN_BODY]
      : [stamp.timestamp, SECOND, TOLERANCE];
  if (!/^\d{1,15}$/.test(written)) return "the time is missing or not a number";
  const age = (Math.floor(now / unit) - Number(written)) * unit;
  if (Math.abs(age) <= tolerance) return undefined;
  return `signed ${formatDuration(Math.abs(age))} ${age > 0 ? "ago" : "in the future"}`;
}
