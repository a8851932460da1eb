import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { request as httpsRequest } from "node:https";
import { messageOf } from "../errors.ts";
import { version } from "../package.ts";
import { redact } from "../redaction.ts";
import { HOUR, SECOND } from "../time.ts";
import { ChannelError } from "./channel.ts";
import { cleanLine } from "./message.ts";

export interface Request {
  url: URL;
  /** JSON. Without it, the request is a GET. */
  body?: string;
  headers?: OutgoingHttpHeaders;
  signal: AbortSignal;
}

const TIMEOUT = 15 * SECOND;
const LONGEST_REPLY = 16_000;

/** The URL is often the secret, so no error repeats it. */
export function parseUrl(written: string, protocols = ["https", "http"]): URL {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.hostname && protocols.includes(url.protocol.slice(0, -1))) return url;
  throw new ChannelError(`its url is not a valid ${protocols.join(":// or ")}:// address`, {
    permanent: true,
  });
}

/** Returns the start of a 2xx reply, and throws ChannelError for all else. It follows no redirect. */
export async function request(options: Request): Promise<string> {
  const response = await respond(options);
  const reply = await readStart(response);
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return reply;
  const said = cleanLine(withoutEchoes(reply, options));
  const explanation = status < 400 ? "a redirect, which is not followed" : said;
  throw new ChannelError(`HTTP ${status}${explanation && `: ${explanation}`}`, {
    permanent: status < 500 && status !== 408 && status !== 429,
    retryAfter: retryAfter(response.headers["retry-after"], reply),
  });
}

/** A reply may quote the request, in any escaping, and the path, the query or a header is the credential. */
function withoutEchoes(reply: string, { url, headers = {} }: Request): string {
  const sent = [url.pathname, url.search, url.password, ...Object.values(headers)].join(" ");
  const words = sent.match(/[\w-]{8,}/g) ?? [];
  const rest = url.pathname.length > 1 ? redact(reply).replaceAll(url.pathname, "/…") : redact(reply);
  return words.reduce((text, word) => text.replaceAll(word, "…"), rest);
}

function respond({ url, body, headers, signal }: Request): Promise<IncomingMessage> {
  const isSecure = url.protocol === "https:";
  const outgoing = (isSecure ? httpsRequest : httpRequest)(url, {
    method: body === undefined ? "GET" : "POST",
    headers: {
      "user-agent": `runleash/${version}`,
      ...(body !== undefined && { "content-type": "application/json" }),
      ...headers,
    },
    agent: false,
    signal,
  });
  const timer = setTimeout(() => outgoing.destroy(new Error(`no answer in ${TIMEOUT / SECOND}s`)), TIMEOUT);
  let connected = false;
  return new Promise((resolve, reject) => {
    outgoing
      .on("socket", (socket) =>
        socket.once(isSecure ? "secureConnect" : "connect", () => {
          connected = true;
        }),
      )
      .on("response", resolve)
      .on("error", (error: NodeJS.ErrnoException) =>
        reject(new ChannelError(messageOf(error) || `connect ${error.code}`, { outcomeUnknown: connected })),
      )
      .on("close", () => clearTimeout(timer))
      .end(body);
  });
}

async function readStart(response: IncomingMessage): Promise<string> {
  let text = "";
  try {
    for await (const chunk of response.setEncoding("utf8")) {
      text += chunk;
      if (text.length > LONGEST_REPLY) break;
    }
  } catch {
    // The status has arrived, and it is what counts.
  }
  return text;
}

/** Discord and Telegram give the seconds in the reply; others give seconds or a date in the header. */
function retryAfter(header: string | undefined, reply: string): number | undefined {
  const asked = /"retry_after"\s*:\s*([\d.]+)/.exec(reply)?.[1] ?? header ?? "";
  const wait = /^[\d.]+$/.test(asked) ? Number(asked) * SECOND : Date.parse(asked) - Date.now();
  return wait > 0 ? Math.ceil(Math.min(wait, HOUR)) : undefined;
}
