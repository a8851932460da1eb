import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { SECOND } from "../time.ts";
import type { Chat } from "./chat.ts";
import { escapeTags } from "./layout.ts";
import { parseUrl } from "./request.ts";

export function slack({ url }: ChannelOf<"slack">, secrets: Secrets): Chat {
  return {
    url: parseUrl(secrets.read(url)),
    pace: { burst: 2, every: SECOND },
    fits: (text) => escapeTags(text).length <= 4000,
    // Mentions and labelled links are both written in angle brackets.
    payload: (text) => ({ text: escapeTags(text), mrkdwn: false, unfurl_links: false, unfurl_media: false }),
  };
}
