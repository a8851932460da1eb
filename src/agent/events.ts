// What we read of the CLI's stream. Any other event or field is left to the transcript.
import * as z from "zod";

/** A field that we can do without must not cost us its event when a later CLI changes it. */
const maybe = <Field extends z.ZodType>(field: Field) => field.optional().catch(undefined);

const text = z.object({ type: z.literal("text"), text: z.string() });

const toolUse = z.object({
  type: z.literal("tool_use"),
  id: z.string(),
  name: z.string(),
  input: maybe(z.object({ file_path: maybe(z.string()) })),
});

const blocksOf = <Block extends z.ZodType>(block: Block) =>
  z.preprocess(
    (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])),
    z.array(maybe(block)).transform((blocks) => blocks.filter((one) => one !== undefined)),
  );

const toolResult = z.object({
  type: z.literal("tool_result"),
  tool_use_id: z.string(),
  is_error: maybe(z.boolean()),
  content: maybe(blocksOf(text)),
});

const assistant = z.object({
  type: z.literal("assistant"),
  error: maybe(z.string()),
  message: z.object({ id: maybe(z.string()), content: blocksOf(z.union([text, toolUse])) }),
});

const user = z.object({
  type: z.literal("user"),
  message: z.object({ content: blocksOf(z.union([text, toolResult])) }),
  tool_result_meta: maybe(
    z.array(z.object({ id: z.string(), permission_decision: maybe(z.object({ decision: z.string() })) })),
  ),
});

const result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: maybe(z.string()),
  errors: maybe(z.array(z.string())),
  structured_output: z.unknown().optional(),
  total_cost_usd: maybe(z.number().nonnegative()),
  api_error_status: maybe(z.number()),
  startup_failure_reason: maybe(z.string()),
  permission_denials: maybe(z.array(z.object({ tool_name: z.string(), tool_use_id: maybe(z.string()) }))),
});

const init = z.object({
  type: z.literal("system"),
  subtype: z.literal("init"),
  session_id: maybe(z.string()),
  tools: z.array(z.string()).catch([]),
  plugins: z.array(z.object({ name: z.string(), path: z.string() })).catch([]),
});

const system = z.discriminatedUnion("subtype", [
  init,
  z.object({ type: z.literal("system"), subtype: z.literal("model_fallback"), fallback_model: z.string() }),
  z.object({ type: z.literal("system"), subtype: z.literal("permission_denied"), tool_use_id: z.string() }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    error: z.string(),
    attempt: z.number(),
    error_status: maybe(z.number()),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal(["task_started", "task_notification"]),
    task_id: z.string(),
    status: maybe(z.string()),
    is_backgrounded: maybe(z.boolean()),
  }),
]);

const rateLimit = z.object({
  type: z.literal("rate_limit_event"),
  rate_limit_info: z.object({
    status: z.string(),
    rateLimitType: maybe(z.string()),
    /** In seconds. */
    resetsAt: maybe(z.number().positive().max(1e11)),
  }),
});

const controlResponse = z.object({
  type: z.literal("control_response"),
  response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: maybe(z.string()) }),
});

const event = z.discriminatedUnion("type", [assistant, user, result, system, rateLimit, controlResponse]);

export type CliEvent = z.output<typeof event>;
export type EventOf<Type> = Extract<CliEvent, { type: Type }>;
export type InitEvent = z.output<typeof init>;

export function parseEvent(line: string): CliEvent | undefined {
  try {
    return event.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
