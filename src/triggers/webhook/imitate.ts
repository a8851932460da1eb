import { UsageError } from "../../errors.ts";
import type { Endpoint } from "./endpoint.ts";
import { sign } from "./signature.ts";

/** Gets the usual answer, even where the real sender would be told nothing. */
export const OWN_USER_AGENT = "runleash-send";

/** The request with which the job's sender would deliver `text` now. */
export function imitate(endpoint: Endpoint, text: string, event?: string, now = Date.now()) {
  const { time } = endpoint.scheme;
  const body = Buffer.from(time && "field" in time ? withTime(text, time.field, now) : text);
  const headers = {
    "user-agent": OWN_USER_AGENT,
    "content-type": /^\s*[{[]/.test(text) ? "application/json" : "text/plain",
    ...eventHeader(endpoint, event),
    ...sign(endpoint.scheme, endpoint.keys[0] as Buffer, body, now),
  };
  return { headers, body };
}

function eventHeader({ sender, trigger }: Endpoint, asked: string | undefined): Record<string, string> {
  if (!sender.eventHeader) {
    if (asked) throw new UsageError(`With \`from: ${trigger.from}\` the body names the event: drop --event.`);
    return {};
  }
  // In `issues.opened`, the action comes from the body.
  const event = (asked ?? trigger.events[0] ?? "test").replace(/\..*|\*$/, "");
  if (!/^[\w/-]*$/.test(event)) throw new UsageError(`"${event}" is not the name of an event.`);
  return { [sender.eventHeader]: event };
}

/** Edits the text, since parsing and writing it again would round long ids. */
function withTime(json: string, field: string, now: number): string {
  const written = new RegExp(`"${field}"\\s*:\\s*\\d+`, "g");
  const stamp = `"${field}":${now}`;
  if (written.test(json)) return json.replace(written, stamp);
  return json.replace(/\{(\s*\})?/, (_, end) => `{${stamp}${end ?? ","}`);
}
