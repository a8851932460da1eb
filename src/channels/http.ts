import { createHmac } from "node:crypto";
import type { ChannelOf } from "../config/channel-schema.ts";
import { SECOND } from "../time.ts";
import type { Sending } from "./channel.ts";
import { parseUrl, request } from "./request.ts";

export async function sendHttp(channel: ChannelOf<"http">, { project, message, signal }: Sending) {
  const { secrets } = project;
  const { id, kind, title, text, job, reason, run, command, attachments = [] } = message;
  const files = attachments.map(({ name, content }) => ({ name, base64: content.toString("base64") }));
  const body = JSON.stringify({ id, kind, title, text, job, reason, run, command, attachments: files });
  const own = Object.entries(channel.headers).map(([name, value]) => [name.toLowerCase(), secrets.read(value)]);
  const headers = {
    ...Object.fromEntries(own),
    "idempotency-key": id,
    ...(channel.secret && signatureHeaders(id, body, secrets.read(channel.secret))),
  };
  await request({ url: parseUrl(secrets.read(channel.url)), body, headers, signal });
}

/** https://www.standardwebhooks.com */
function signatureHeaders(id: string, body: string, secret: string) {
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  const timestamp = Math.floor(Date.now() / SECOND);
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
