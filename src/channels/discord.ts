import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { SECOND } from "../time.ts";
import type { Chat } from "./chat.ts";
import { parseUrl } from "./request.ts";

const SUPPRESS_EMBEDS = 4;

export function discord(channel: ChannelOf<"discord">, secrets: Secrets): Chat {
  const url = parseUrl(secrets.read(channel.url));
  // Without a version, `retry_after` may come in either seconds or milliseconds.
  url.pathname = url.pathname.replace(/^\/api\/webhooks\//, "/api/v10/webhooks/");
  // Without this, Discord reports success before it has saved the message.
  url.searchParams.set("wait", "true");
  return {
    url,
    pace: { burst: 4, every: 2.5 * SECOND },
    fits: (text) => escapeMarkdown(text).length <= 2000,
    payload: (text) => ({
      content: escapeMarkdown(text),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    }),
  };
}

function escapeMarkdown(text: string): string {
  return text.replace(/[\\*_~`|<>#[\]]/g, "\\$&").replace(/^( *)-/gm, "$1\\-");
}
