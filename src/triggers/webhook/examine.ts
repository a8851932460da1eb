import type { NewEvent } from "../../store/events.ts";
import type { Endpoint } from "./endpoint.ts";
import { whyUnwanted } from "./filters.ts";
import { type Mark, markOf } from "./mark.ts";
import { readHeader } from "./schemes.ts";
import { isSameSecret, type Request, verify } from "./signature.ts";
import type { Verdict } from "./verdict.ts";

/** A delivery that the job wants. Only the store can tell whether it is new, and whether it fits. */
export interface Delivery extends Mark {
  event: NewEvent;
  type: string | undefined;
  backlog: number;
}

export function examine(endpoint: Endpoint, request: Request, now: number): Delivery | Verdict {
  const { job, trigger, scheme, sender, keys } = endpoint;
  const verified = sender.probe?.(request, keys) ?? verify(scheme, keys, request, now);
  if ("reason" in verified) return verified;
  const handshake = sender.handshake?.(verified);
  if (handshake) return handshake;

  const { payload, headers } = verified;
  const fromHeader = sender.eventHeader ? readHeader(scheme, headers, sender.eventHeader) : "";
  const types = sender.events(payload, fromHeader).flatMap((type) => type || []);
  const [type] = types;
  const unwanted = whyUnwanted(endpoint, payload, types);
  if (unwanted) return { ...unwanted, event: type };
  const summary = type ? `${trigger.from} ${type}` : trigger.from;
  return {
    ...markOf(endpoint, verified),
    event: { job, trigger: "webhook", summary, inputs: [payload.file] },
    type,
    backlog: trigger.backlog,
  };
}

export type Query = Record<string, string>;

/** Meta's handshake. Only digits are echoed, so the address cannot be made to serve other text. */
export function examineSubscription(query: Query, token: string | undefined): Verdict {
  const { "hub.mode": mode, "hub.verify_token": offered = "", "hub.challenge": challenge = "" } = query;
  if (!token) return { reason: "bad_verify_token", detail: "the job has no verify_token" };
  const isRight = mode === "subscribe" && isSameSecret(Buffer.from(offered), Buffer.from(token));
  return isRight && /^\d{1,64}$/.test(challenge)
    ? { reason: "handshake", event: "subscribe", reply: { body: challenge } }
    : { reason: "bad_verify_token" };
}
