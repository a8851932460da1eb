import { createHmac } from "node:crypto";
import type { WebhookTrigger } from "../../config/webhook-schema.ts";
import type { Payload } from "./payload.ts";
import type { Request, Verified } from "./signature.ts";
import type { Verdict } from "./verdict.ts";

/** What a sender's deliveries mean. How they are signed is in schemes.ts. */
export interface Sender {
  /** The header that names the type of event, where the body does not. It is never signed. */
  eventHeader?: string;
  /** The names under which `events` may list this delivery, the most telling first. */
  events(payload: Payload, fromHeader: string): (string | undefined)[];
  /** The field of the body that holds an id, which a redelivery keeps. */
  idField?: string | undefined;
  /** The name of the bot that caused it, if one did. */
  bot?(payload: Payload): string | undefined;
  /** Answers a test of the address that may come unsigned. It never starts a run. */
  probe?(request: Request, keys: Buffer[]): Verdict | undefined;
  /** Answers a signed message that is no event. */
  handshake?(request: Verified): Verdict | undefined;
  /** It shows the body of an answer to its user, or takes it for a command. */
  readsAnswers?: boolean;
}

const withAction = (payload: Payload, type: string | undefined) => {
  const action = payload.value("action");
  return [type && action && `${type}.${action}`, type];
};

const gitlab: Sender = {
  events(payload) {
    const kind = payload.value("object_kind") ?? payload.value("event_name");
    const action = payload.value("object_attributes.action");
    const asInHeader = `${kind === "build" ? "job" : kind?.replaceAll("_", " ")} hook`;
    return kind ? [action && `${kind}.${action}`, kind, asInHeader] : [];
  },
  bot: (payload) =>
    [payload.value("user.username"), payload.value("user_username")].find((name) =>
      /^(project|group)_\d+_bot(_|\d*$)|^service_account_/.test(name ?? ""),
    ),
};

const standard: Sender = {
  events: (payload) => [payload.value("type")],
  probe({ headers }, [key]) {
    const challenge = headers["webhook-challenge"];
    if (typeof challenge !== "string" || !key) return undefined;
    const challengeKey = createHmac("sha256", key).update("wev-v1").digest();
    const proof = createHmac("sha256", challengeKey).update(challenge).digest("base64");
    return { reason: "probe", reply: { body: "", headers: { "webhook-challenge-response": `v1,${proof}` } } };
  },
};

const SENDERS: Record<Exclude<WebhookTrigger["from"], "generic">, Sender> = {
  github: {
    eventHeader: "x-github-event",
    events: withAction,
    bot(payload) {
      const login = payload.value("sender.login") ?? "a bot";
      return payload.value("sender.type") === "Bot" || login.endsWith("[bot]") ? login : undefined;
    },
    // The body is asked too, or a ping replayed under another event's name would start a run.
    handshake: ({ headers, payload }) =>
      headers["x-github-event"] === "ping" || (payload.value("zen") && payload.value("hook_id"))
        ? { reason: "handshake", event: "ping" }
        : undefined,
  },
  gitlab,
  "gitlab-token": gitlab,
  stripe: { events: (payload) => [payload.value("type")], idField: "id" },
  slack: {
    events: (payload) => [payload.value("event.type") ?? payload.value("command") ?? payload.value("type")],
    idField: "event_id",
    bot: (payload) =>
      payload.value("event.bot_id") ??
      payload.value("event.message.bot_id") ??
      (payload.value("event.subtype") === "bot_message" ? "a bot" : ownSlackBot(payload)),
    probe: ({ body }) =>
      /^(token=\w*&)?ssl_check=1(&|$)/.test(body.toString("latin1", 0, 200))
        ? { reason: "probe" }
        : undefined,
    handshake({ payload }) {
      const event = payload.value("type");
      if (event !== "url_verification" && event !== "app_rate_limited") return undefined;
      return { reason: "handshake", event, reply: { body: payload.value("challenge") ?? "" } };
    },
    readsAnswers: true,
  },
  shopify: { eventHeader: "x-shopify-topic", events: (_, topic) => [topic] },
  meta: {
    events: (payload) => [
      ...payload.values("entry.changes.field"),
      payload.value("entry.messaging") && "messages",
      payload.value("object"),
    ],
  },
  linear: { events: (payload) => withAction(payload, payload.value("type")) },
  sentry: { eventHeader: "sentry-hook-resource", events: withAction },
  standard,
  svix: standard,
};

export function senderOf(trigger: WebhookTrigger): Sender {
  if (trigger.from !== "generic") return SENDERS[trigger.from];
  return { events: (payload) => payload.values(trigger.event_field), idField: trigger.id_field };
}

function ownSlackBot(payload: Payload): string | undefined {
  const isOwn =
    payload.value("authorizations.is_bot") === "true" &&
    payload.value("authorizations.user_id") === payload.value("event.user");
  return isOwn ? payload.value("event.user") : undefined;
}
