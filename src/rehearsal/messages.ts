// The part of the Messages API that the CLI uses: its requests in, our replies out.

export interface ToolUse {
  tool: string;
  input: Record<string, unknown>;
}

export interface ToolResult extends ToolUse {
  text: string;
  isError: boolean;
}

/** One request of the CLI. It holds the whole conversation, so a script needs no state. */
export interface ModelRequest {
  /** 1 for a conversation's first request. */
  turn: number;
  system: string;
  /** All that the user side has said, without tool results. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The calls of the turn before, with what came of them. */
  results: ToolResult[];
  /** The same for the whole conversation. */
  allResults: ToolResult[];
  bytes: number;
  headers: Record<string, string | string[] | undefined>;
  body: RequestBody;
}

export interface Answer {
  text?: string;
  calls?: ToolUse[];
  /** Tokens, from which the CLI works out the cost. None by default. */
  usage?: { input?: number; output?: number };
  stopReason?: string;
}

export interface ApiError {
  status: number;
  message?: string;
  headers?: Record<string, string>;
}

type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: Record<string, unknown> }
  | { type: "tool_result"; tool_use_id: string; content?: Content; is_error?: boolean };

type Content = string | Block[];

interface RequestBody {
  model: string;
  max_tokens: number;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string; input_schema?: unknown }[];
}

export function readRequest(raw: Buffer, headers: ModelRequest["headers"]): ModelRequest {
  const body: RequestBody = JSON.parse(raw.toString());
  const { messages } = body;
  const blocks = messages.flatMap(({ content }) => blocksOf(content));
  const uses = new Map(blocks.flatMap((block) => (block.type === "tool_use" ? [[block.id, block]] : [])));
  const resultsIn = (some: typeof messages) =>
    some.flatMap(({ content }) =>
      blocksOf(content).flatMap((block) => {
        if (block.type !== "tool_result") return [];
        const { name: tool = "", input = {} } = uses.get(block.tool_use_id) ?? {};
        return [{ tool, input, text: textOf(block.content), isError: block.is_error === true }];
      }),
    );
  const isModels = ({ role }: { role: string }) => role === "assistant";
  return {
    turn: messages.filter(isModels).length + 1,
    system: textOf(body.system),
    text: messages.flatMap((message) => (isModels(message) ? [] : textOf(message.content))).join("\n"),
    tools: body.tools?.map(({ name }) => name) ?? [],
    results: resultsIn(messages.slice(messages.findLastIndex(isModels) + 1)),
    allResults: resultsIn(messages),
    bytes: raw.length,
    headers,
    body,
  };
}

function blocksOf(content: Content = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function textOf(content?: Content): string {
  return blocksOf(content)
    .flatMap((block) => (block.type === "text" ? block.text : []))
    .join("\n");
}

/** An answer as server-sent events. `id` makes its message and its calls unique. */
export function toEventStream(answer: Answer, model: string, id: string): string {
  const { text, calls = [], usage, stopReason = calls.length > 0 ? "tool_use" : "end_turn" } = answer;
  const blocks = [
    ...(text ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }] : []),
    ...calls.map(({ tool, input }, index) => ({
      start: { type: "tool_use", id: `toolu_${id}_${index}`, name: tool, input: {} },
      delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    })),
  ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [] };
  return [
    {
      type: "message_start",
      message: { ...message, usage: { input_tokens: usage?.input ?? 0, output_tokens: 0 } },
    },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: stopReason },
      usage: { output_tokens: usage?.output ?? 0 },
    },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export function toErrorBody({ status, message = "A scripted error" }: ApiError): string {
  return JSON.stringify({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } });
}
