import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { SECOND } from "../time.ts";
import { ChannelError } from "./channel.ts";
import type { Chat } from "./chat.ts";
import { splitHeading } from "./layout.ts";
import type { Message } from "./message.ts";
import { parseUrl } from "./request.ts";

const PRIORITIES = { failure: 4, result: 3, notice: 3, recovery: 3, success: 2 };

export function ntfy(channel: ChannelOf<"ntfy">, secrets: Secrets, kind: Message["kind"]): Chat {
  const url = parseUrl(secrets.read(channel.url));
  const [, root, topic] = /^(.*\/)([\w-]{1,64})\/?$/.exec(url.pathname) ?? [];
  if (!root) {
    throw new ChannelError("its url must end in the topic, as in https://ntfy.sh/TOPIC", { permanent: true });
  }
  // JSON goes to the server's root. Sent to the topic, it would be shown as the message.
  url.pathname = root;
  return {
    url,
    headers: channel.token ? { authorization: `Bearer ${secrets.read(channel.token)}` } : {},
    pace: { burst: 50, every: 5 * SECOND },
    fits: (text) => Buffer.byteLength(JSON.stringify(text)) <= 4000,
    payload(text) {
      const { title, rest } = splitHeading(text);
      return { topic, title, message: rest || title, priority: PRIORITIES[kind] };
    },
  };
}
