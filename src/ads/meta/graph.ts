import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { messageOf, Refusal } from "../../errors.ts";

export interface Graph {
  /** With the API's version, such as https://graph.facebook.com/v24.0. */
  url: string;
  token: string;
  /** Seconds to wait before each new try. */
  waits?: number[];
}

/** Meta wants the same question for fewer days. */
export class TooMuchData extends Refusal {}

const WAITS = [2, 10, 30, 60];
const REQUEST_TIMEOUT_MS = 60_000;
/** Throttling comes as HTTP 400 or 403, so only the code tells. 1 and 2 are passing faults. */
const WORTH_RETRYING = [1, 2, 4, 17, 32, 613, 80000, 80004];
const TOO_MUCH_DATA = [1487534, 1504018, 1504038];

const Failure = z.object({
  error: z.object({
    code: z.number(),
    error_subcode: z.number().default(0),
    message: z.string().default(""),
  }),
});

export async function get<Reply>(graph: Graph, url: URL, shape: z.ZodType<Reply>): Promise<Reply> {
  if (url.origin !== new URL(graph.url).origin) {
    throw new Refusal(`Meta's reply points to ${url.origin}, where the token is not sent`);
  }
  url.searchParams.delete("access_token");

  for (let attempt = 0; ; attempt++) {
    const { status, body } = await request(graph, url);
    if (status === 200) {
      const reply = shape.safeParse(body);
      if (reply.success) return reply.data;
    }
    const { error, passing } = diagnose(status, body, graph.token);
    const wait = (graph.waits ?? WAITS)[attempt];
    if (!passing || wait === undefined) throw error;
    await setTimeout(wait * 1000);
  }
}

/** Status 0 is a request that got no answer; its body is the reason. */
async function request({ token }: Graph, url: URL): Promise<{ status: number; body: unknown }> {
  try {
    const response = await fetch(url, {
      headers: { authorization: `Bearer ${token}` },
      redirect: "manual",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  } catch (error) {
    return { status: 0, body: messageOf(error instanceof Error ? (error.cause ?? error) : error) };
  }
}

function diagnose(status: number, body: unknown, token: string): { error: Refusal; passing: boolean } {
  const verdict = (message: string, passing = false) => ({
    error: new Refusal(message.replaceAll(token, "[token]")),
    passing,
  });
  const failure = Failure.safeParse(body).data?.error;
  if (status === 0) return verdict(`Meta cannot be reached: ${body}`, true);
  if (!failure)
    return verdict(`Meta's reply (HTTP ${status}) is not understood`, status >= 500 || status === 429);

  const { code, error_subcode, message } = failure;
  const said = `(code ${code}: ${message.slice(0, 300)})`;
  if (TOO_MUCH_DATA.includes(error_subcode)) {
    return {
      error: new TooMuchData("Meta finds even one day of this account too much data"),
      passing: false,
    };
  }
  if (code === 190)
    return verdict(`Meta's token has expired or was revoked. Put a new one in META_TOKEN ${said}`);
  if (code === 10 || code === 200) return verdict(`Meta's token needs ads_read on this account ${said}`);
  if (WORTH_RETRYING.includes(code)) return verdict(`Meta is throttling or busy. Retry later ${said}`, true);
  return verdict(`Meta refused the request ${said}`);
}
