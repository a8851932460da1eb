import type { Job } from "../../config/job.ts";
import type { Secrets } from "../../config/secrets.ts";
import type { WebhookTrigger } from "../../config/webhook-schema.ts";
import { SECOND } from "../../time.ts";
import { type Scheme, schemeOf } from "./schemes.ts";
import { type Sender, senderOf } from "./senders.ts";
import { keyOf } from "./signature.ts";

/** A job's webhook, ready to check requests. */
export interface Endpoint {
  job: Job;
  trigger: WebhookTrigger;
  scheme: Scheme;
  sender: Sender;
  keys: Buffer[];
}

/** A secret's file may be replaced without a reload, but is not worth reading for every request. */
const KEYS_FRESH_FOR = SECOND;

const opened = new WeakMap<Job, { endpoint: Endpoint; at: number }>();

/** Throws a UsageError if any of the job's secrets is missing or unusable. */
export function openEndpoint(job: Job, trigger: WebhookTrigger, secrets: Secrets): Endpoint {
  const known = opened.get(job);
  if (known && performance.now() - known.at < KEYS_FRESH_FOR) return known.endpoint;
  const scheme = schemeOf(trigger);
  const keys = trigger.secret.map((secret) => keyOf(scheme, secrets.read(secret)));
  const endpoint = { job, trigger, scheme, sender: senderOf(trigger), keys };
  opened.set(job, { endpoint, at: performance.now() });
  return endpoint;
}
