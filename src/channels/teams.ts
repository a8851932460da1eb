import type { ChannelOf } from "../config/channel-schema.ts";
import type { Secrets } from "../config/secrets.ts";
import { SECOND } from "../time.ts";
import type { Chat } from "./chat.ts";
import { parseUrl } from "./request.ts";

/** The stated limit is 28 KB, but a flow adds to the card, and then fails without telling the sender. */
const MOST_BYTES = 18_000;

export function teams({ url }: ChannelOf<"teams">, secrets: Secrets): Chat {
  return {
    url: parseUrl(secrets.read(url)),
    pace: { burst: 2, every: SECOND / 2 },
    fits: (text) => Buffer.byteLength(JSON.stringify(card(text))) <= MOST_BYTES,
    payload: card,
  };
}

function card(text: string) {
  // A TextRun has no Markdown, but it does expand {{DATE(...)}}: a zero-width space breaks that up.
  const lines = text.replace(/\{(?=\{)/g, "{\u200b").split("\n");
  const body = lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    const run = { type: "TextRun", text: line, ...(index === 0 && { weight: "Bolder" }) };
    return { type: "RichTextBlock", spacing: lines[index - 1] ? "None" : "Default", inlines: [run] };
  });
  const content = { type: "AdaptiveCard", version: "1.2", body };
  return {
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
  };
}
