import type { WebhookTrigger } from "../../config/webhook-schema.ts";

/** The signed parts of a request, besides its body. */
export interface Stamp {
  id: string;
  timestamp: string;
}

/** How a sender proves itself: HMAC-SHA256 of the raw body, unless stated. Header names are lower case. */
export interface Scheme {
  header: string;
  prefix?: string;
  /** With `token`, the header holds the secret itself. */
  encoding: "hex" | "base64" | "token";
  /** Stands between the entries of a header that holds several. */
  separator?: string;
  /** A header or an entry of the signature's header, in seconds; or a field of the body, in ms. */
  time?: { header: string } | { entry: string } | { field: string };
  idHeader?: string;
  /** What is signed before the body. */
  preamble?(stamp: Stamp): string;
  /** The key is the base64 after `whsec_`, not the secret's text. */
  encodedKey?: boolean;
  /** Another name under which the sender may send a header. */
  alias?(header: string): string;
}

const timeThenBody = ({ timestamp }: Stamp) => `${timestamp}.`;

const hub: Scheme = { header: "x-hub-signature-256", prefix: "sha256=", encoding: "hex" };

const standard: Scheme = {
  header: "webhook-signature",
  prefix: "v1,",
  encoding: "base64",
  separator: " ",
  time: { header: "webhook-timestamp" },
  idHeader: "webhook-id",
  preamble: ({ id, timestamp }) => `${id}.${timestamp}.`,
  encodedKey: true,
  alias: (header) => header.replace("webhook-", "svix-"),
};

const SCHEMES: Record<Exclude<WebhookTrigger["from"], "generic">, Scheme> = {
  github: hub,
  gitlab: standard,
  "gitlab-token": { header: "x-gitlab-token", encoding: "token" },
  stripe: {
    header: "stripe-signature",
    prefix: "v1=",
    encoding: "hex",
    separator: ",",
    time: { entry: "t=" },
    preamble: timeThenBody,
  },
  slack: {
    header: "x-slack-signature",
    prefix: "v0=",
    encoding: "hex",
    time: { header: "x-slack-request-timestamp" },
    preamble: ({ timestamp }) => `v0:${timestamp}:`,
  },
  shopify: { header: "x-shopify-hmac-sha256", encoding: "base64", alias: (header) => header.slice(2) },
  meta: hub,
  linear: { header: "linear-signature", encoding: "hex", time: { field: "webhookTimestamp" } },
  sentry: { header: "sentry-hook-signature", encoding: "hex" },
  standard,
  svix: standard,
};

export function schemeOf(trigger: WebhookTrigger): Scheme {
  if (trigger.from !== "generic") return SCHEMES[trigger.from];
  const { header, prefix, encoding, timestamp_header } = trigger;
  const timed = timestamp_header && { time: { header: timestamp_header }, preamble: timeThenBody };
  return { header, prefix, encoding, ...timed };
}

export type Headers = Record<string, string | string[] | undefined>;

export function readHeader({ alias }: Scheme, headers: Headers, name: string): string {
  const value = headers[name] ?? (alias && headers[alias(name)]);
  return typeof value === "string" ? value : "";
}
