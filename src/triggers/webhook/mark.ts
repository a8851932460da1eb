import { createHash } from "node:crypto";
import { DAY, MINUTE } from "../../time.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Verified } from "./signature.ts";

/** Outlasts every sender's retries and resends. Once they end, the signed time stops a replay. */
const WITH_SIGNED_TIME = 90 * DAY;
/** A home-made sender may well say the same thing twice, and mean it. */
const WITH_ONLY_A_BODY = 5 * MINUTE;

/** What a delivery has in common with its repeats. It is made of signed bytes only. */
export interface Mark {
  mark: string;
  /** Without one, it holds for ever: a captured request would verify for ever. */
  lifetime: number | undefined;
}

export function markOf(endpoint: Endpoint, request: Verified): Mark {
  const { job, trigger, scheme, sender } = endpoint;
  const id = request.stamp.id || (sender.idField && request.payload.value(sender.idField));
  const hash = createHash("sha256").update(`${job.name}\n${id ? "id" : "body"}\n`);
  const mark = hash
    .update(id || lastingContent(endpoint, request))
    .digest("base64url")
    .slice(0, 22);
  if (scheme.time) return { mark, lifetime: WITH_SIGNED_TIME };
  return { mark, lifetime: trigger.from === "generic" && !id ? WITH_ONLY_A_BODY : undefined };
}

function lastingContent({ trigger }: Endpoint, { payload: { body }, stamp }: Verified): Buffer | string {
  if (trigger.from === "linear") return body.toString().replace(/"webhookTimestamp"\s*:\s*\d+/g, "");
  return trigger.from === "generic" ? Buffer.concat([Buffer.from(`${stamp.timestamp}.`), body]) : body;
}
