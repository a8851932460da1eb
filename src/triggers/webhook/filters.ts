import type { Endpoint } from "./endpoint.ts";
import type { Payload } from "./payload.ts";
import type { Verdict } from "./verdict.ts";

/** Why the job does not want this delivery, if it does not. */
export function whyUnwanted(
  { trigger, sender }: Endpoint,
  payload: Payload,
  events: string[],
): Verdict | undefined {
  const isListed = trigger.events.some((pattern) => events.some((event) => isEvent(pattern, event)));
  if (trigger.events.length > 0 && !isListed) {
    return { reason: "other_event", detail: `wanted: ${trigger.events.join(", ")}` };
  }
  const bot = !trigger.bots && sender.bot?.(payload);
  if (bot) return { reason: "bot", detail: `sent by ${bot}` };

  for (const [path, wanted] of Object.entries(trigger.when)) {
    if (matchAt(payload, path, wanted) !== undefined) continue;
    const found = payload.values(path).join(", ") || "missing";
    return { reason: "filtered", detail: `when: ${path} must be ${wanted.join(" or ")}, but is ${found}` };
  }
  for (const [path, unwanted] of Object.entries(trigger.unless)) {
    const match = matchAt(payload, path, unwanted);
    if (match !== undefined) return { reason: "filtered", detail: `unless: ${path} is ${match}` };
  }
  return undefined;
}

function isEvent(pattern: string, event: string): boolean {
  const [wanted, found] = [pattern.toLowerCase(), event.toLowerCase()];
  return wanted.endsWith("*") ? found.startsWith(wanted.slice(0, -1)) : found === wanted;
}

/** A field that is absent counts as null. */
function matchAt(payload: Payload, path: string, listed: string[]): string | undefined {
  const found = payload.values(path);
  return (found.length > 0 ? found : ["null"]).find((value) => listed.includes(value));
}
