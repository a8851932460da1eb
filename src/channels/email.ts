import { createHash } from "node:crypto";
import { Socket } from "node:net";
import { basename } from "node:path";
import { createTransport } from "nodemailer";
import addressParser from "nodemailer/lib/addressparser";
import { isLoopback } from "../addresses.ts";
import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { messageOf } from "../errors.ts";
import { rememberSecret } from "../redaction.ts";
import { SECOND } from "../time.ts";
import { ChannelError, type Sending } from "./channel.ts";
import { toSafeHtml } from "./email-html.ts";
import { body, heading } from "./layout.ts";
import { parseUrl } from "./request.ts";

type Email = ChannelOf<"email">;

export async function sendEmail(channel: Email, sending: Sending): Promise<void> {
  const mail = compose(channel, sending);
  const socket = new Socket();
  const hangUp = () => socket.destroy(new Error("interrupted"));
  const transport = createTransport({ ...server(channel, sending.project.secrets), socket });
  let handedOver = false;
  transport.use("stream", ({ message }, done) => {
    // Runs once the server has accepted the connection and the login.
    message.processFunc((stream) => {
      handedOver = true;
      return stream;
    });
    done();
  });

  socket.on("error", () => {}); // nodemailer reports it, but listens only while it connects and sends.
  sending.signal.addEventListener("abort", hangUp);
  const { rejected } = await transport
    .sendMail(mail)
    .catch((error: Error & { responseCode?: number }) => {
      throw new ChannelError(messageOf(error), {
        permanent: (error.responseCode ?? 0) >= 500,
        outcomeUnknown: handedOver && error.responseCode === undefined,
      });
    })
    .finally(() => sending.signal.removeEventListener("abort", hangUp));
  if (rejected.length > 0) {
    throw new ChannelError(`the server refused ${rejected.join(", ")}; the other recipients have the email`, {
      permanent: true,
      partial: true,
    });
  }
}

function compose(channel: Email, { project: { secrets }, message }: Sending) {
  const isResult = message.kind === "result";
  const [from] = addresses([secrets.read(channel.from)]);
  const ownRecipients = () => channel.to.map((address) => secrets.read(address));
  const to = addresses(isResult && message.to?.length ? message.to : ownRecipients());
  const hash = createHash("sha256").update(message.id).digest("hex").slice(0, 32);
  return {
    from,
    to,
    subject: isResult ? message.title : `[runleash] ${heading(message)}`,
    text: body(message),
    html: isResult ? toSafeHtml(message.text) : undefined,
    attachments: message.attachments?.map(({ name, content }) => ({ filename: basename(name), content })),
    messageId: `<${hash}@${from?.address.split("@")[1]}>`,
    headers: { "Auto-Submitted": "auto-generated" },
  };
}

/** Each text may hold several addresses. One that is malformed stops the email, so nobody is left out unnoticed. */
function addresses(texts: string[]) {
  const found = texts.flatMap((text) => {
    const list = addressParser(text, { flatten: true });
    const isWellFormed = list.every(({ name, address }) => {
      return /^[^\s@]+@[^\s@]+$/.test(address) && (!name || text.includes(`<${address}>`));
    });
    if (list.length > 0 && isWellFormed && !/\p{Cc}/u.test(text)) return list;
    throw new ChannelError(`"${text}" is not an email address, or a list of them with commas`, {
      permanent: true,
    });
  });
  if (found.length === 0) throw new ChannelError("it has no recipient: add `to`", { permanent: true });
  return found;
}

function server(channel: Email, secrets: Secrets) {
  const url = parseUrl(secrets.read(channel.url), ["smtp", "smtps"]);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const secure = url.protocol === "smtps:" || url.port === "465";
  const user = channel.user ? secrets.read(channel.user) : decodeURIComponent(url.username);
  const pass = channel.password ? secrets.read(channel.password) : decodeURIComponent(url.password);
  rememberSecret(pass);
  // A relay on this machine seldom has a certificate, and nothing on the way to it can listen in.
  const needsTls = channel.tls && !isLoopback(host);
  return {
    host,
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    requireTLS: needsTls,
    ignoreTLS: !needsTls,
    auth: user ? { user, pass } : undefined,
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 60 * SECOND,
  };
}
