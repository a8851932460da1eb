import * as z from "zod";
import {
  argumentList,
  count,
  duration,
  environment,
  flag,
  oneOrMany,
  secret,
  section,
  text,
} from "./fields.ts";

/** A URL, or where to find one. The complaint leaves the value out, since it may be a secret. */
function urlWith(pattern: RegExp, example: string) {
  return secret.refine(
    (url) => typeof url !== "string" || (pattern.test(url) && URL.canParse(url)),
    `expected a URL such as ${example}, or { env: NAME }`,
  );
}

export const webUrl = urlWith(/^https?:\/\//i, "https://example.com/path");

const mailbox = secret.refine(
  (address) => typeof address !== "string" || (address.includes("@") && !address.includes("{{")),
  "expected an email address, without placeholders",
);

const ofType = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  section({ type: z.literal(type), ...shape });

export const channelSchema = z.discriminatedUnion("type", [
  ofType("slack", { url: webUrl }),
  ofType("discord", { url: webUrl }),
  ofType("teams", { url: webUrl }),
  ofType("telegram", {
    token: secret,
    chat: secret.describe("The chat's id, or @name."),
    thread: count.optional().describe("A topic's id, in a forum group."),
    url: webUrl.default("https://api.telegram.org").describe("The Bot API server."),
  }),
  ofType("ntfy", { url: webUrl.describe("The topic's URL."), token: secret.optional() }),
  ofType("email", {
    url: urlWith(/^smtps?:\/\//i, "smtp://mail.example.com:587"),
    user: secret.optional(),
    password: secret.optional(),
    tls: flag.default(true).describe("false sends in the clear, to a relay on a network that you trust."),
    from: mailbox,
    to: oneOrMany(mailbox).default([]).describe("Who gets alerts, and the results of steps without `to`."),
  }),
  ofType("http", {
    url: webUrl,
    headers: z.record(text, secret).default({}),
    secret: secret.optional().describe("Signs each request as Standard Webhooks."),
  }),
  ofType("desktop", {}),
  ofType("bell", {}),
  ofType("command", {
    run: argumentList.describe("The program and its arguments. It reads the message on stdin."),
    env: environment.default({}),
    cwd: text.default("."),
    timeout: duration.prefault("30s"),
  }),
]);

export type ChannelConfig = z.output<typeof channelSchema>;

export type ChannelOf<Type extends ChannelConfig["type"]> = Extract<ChannelConfig, { type: Type }>;

/** An email channel without `to` knows no address but those that `deliver` steps give it. */
export function hasOwnRecipient(channel: ChannelConfig): boolean {
  return channel.type !== "email" || channel.to.length > 0;
}

export const notifySchema = section({
  failure: oneOrMany(text).optional().describe("By default, every channel that no deliver step uses."),
  success: oneOrMany(text).optional(),
}).prefault({});
