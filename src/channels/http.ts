import { createHmac } from "node:crypto";
import type { ChannelOf } from "../config/channel-schema.ts";
import { SECOND } from "../time.ts";
import { ChannelError, type Sending } from "./channel.ts";
import { parseUrl, request } from "./request.ts";

export async function sendHttp(channel: ChannelOf<"http">, { project, message, signal }: Sending) {
  const { secrets } = project;
  const { id, kind, title, text, job, reason, run, command, attachments = [] } = message;
  const files = attachments.map(({ name, content }) => ({ name, base64: content.toString("base64") }));
  const body = JSON.stringify({ id, kind, title, text, job, reason, run, command, attachments: files });
  const own = Object.entries(channel.headers).map(([name, value]) => [
    name.toLowerCase(),
    secrets.read(value),
  ]);
  const headers = {
    ...Object.fromEntries(own),
    "idempotency-key": id,
    ...(channel.secret && signatureHeaders(id, body, secrets.read(channel.secret))),
  };
  await request({ url: parseUrl(secrets.read(channel.url)), body, headers, signal });
}

/** https://www.standardwebhooks.com */
function signatureHeaders(id: string, body: string, secret: string) {
  const encoded = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/.exec(secret)?.[1];
  if (!encoded) {
    throw new ChannelError("its secret must be base64, as from `openssl rand -base64 32`", {
      permanent: true,
    });
  }
  const key = Buffer.from(encoded, "base64");
  const timestamp = Math.floor(Date.now() / SECOND);
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
