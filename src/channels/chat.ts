import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import { SECOND } from "../time.ts";
import { ChannelError, type Sending } from "./channel.ts";
import { type Fits, layOut } from "./layout.ts";
import { cleaned, type Message } from "./message.ts";
import { awaitTurn, type Pace } from "./pace.ts";
import { type Request, request } from "./request.ts";

/** A service that takes short texts, a few at a time. */
export interface Chat extends Pick<Request, "url" | "headers"> {
  pace: Pace;
  fits: Fits;
  /** The JSON that shows `text` as it is, with no mention, link or markup made of it. */
  payload(text: string): unknown;
}

const MOST_RESULT_PARTS = 8;
const LONGEST_PAUSE = 60 * SECOND;

/** Sends an alert as one message, and a long result as several. */
export async function sendToChat(chat: Chat, { message, signal }: Sending): Promise<void> {
  const parts =
    message.kind === "result"
      ? layOut(await readable(message), chat.fits, MOST_RESULT_PARTS)
      : layOut(message, chat.fits);
  const post = async (text: string) => {
    await awaitTurn(chat.url.href, chat.pace, signal);
    await request({ url: chat.url, headers: chat.headers, body: JSON.stringify(chat.payload(text)), signal });
  };
  // Starting over would repeat the earlier parts, so a later one gets its second try here.
  const persist = (text: string) =>
    post(text).catch(async (error) => {
      if (!(error instanceof ChannelError) || error.permanent || error.outcomeUnknown) throw error;
      await sleep(Math.min(error.retryAfter ?? SECOND, LONGEST_PAUSE), undefined, { signal });
      await post(text);
    });

  for (const [index, text] of parts.entries()) {
    try {
      await (index === 0 ? post(text) : persist(text));
    } catch (error) {
      if (index === 0) throw error;
      throw new ChannelError(`only ${index} of ${parts.length} parts arrived: ${messageOf(error)}`, {
        partial: true,
        outcomeUnknown: true,
      });
    }
  }
}

/** A heading marks a result as Markdown. In other text, such as JSON, a backslash or a star is data. */
async function readable(result: Message): Promise<Message> {
  if (!/^#{1,6} /m.test(result.text)) return result;
  const { toPlainText } = await import("./plain-text.ts");
  // Dropping a mark can join the halves of a secret.
  return cleaned({ ...result, text: toPlainText(result.text) });
}
