import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { SECOND } from "../time.ts";
import type { Chat } from "./chat.ts";
import { parseUrl } from "./request.ts";

export function telegram({ url, token, chat, thread }: ChannelOf<"telegram">, secrets: Secrets): Chat {
  const chatId = secrets.read(chat);
  const isGroup = /^[-@]/.test(chatId);
  return {
    url: parseUrl(`${secrets.read(url).replace(/\/$/, "")}/bot${secrets.read(token)}/sendMessage`),
    pace: { burst: 1, every: (isGroup ? 3.1 : 1.1) * SECOND },
    fits: (text) => text.length <= 4096,
    payload: (text) => ({
      chat_id: chatId,
      message_thread_id: thread,
      text,
      // Even plain text makes links of @names and /commands; preformatted text does not.
      entities: [{ type: "pre", offset: 0, length: text.length }],
      link_preview_options: { is_disabled: true },
    }),
  };
}
