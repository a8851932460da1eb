// What we read of the CLI's answers to control requests. Unlike its events, one that does not fit is refused.
import * as z from "zod";

const account = z.object({
  apiKeySource: z.string().optional(),
  tokenSource: z.string().optional(),
  subscriptionType: z.string().optional(),
});

export const CONTROL_ANSWERS = {
  initialize: z.object({
    claude_code_version: z.string(),
    current_permission_mode: z.string(),
    sandbox_enabled: z.boolean().default(false),
    account,
  }),
  get_settings: z.object({
    sources: z.array(z.object({ source: z.string() })),
    errors: z
      .array(z.object({ file: z.string().optional(), path: z.string().optional(), message: z.string() }))
      .default([]),
  }),
  list_permission_rules: z.object({
    state: z.object({
      rules: z.array(z.object({ behavior: z.string(), source: z.string(), rule: z.string() })),
    }),
  }),
  get_hooks_listing: z.object({
    hooks: z.array(
      z.object({
        event: z.string(),
        matcher: z.string(),
        source: z.string(),
        type: z.string(),
        displayText: z.string(),
        disabled: z.boolean().optional(),
      }),
    ),
    policy: z.object({ policyHookCount: z.number() }),
  }),
  mcp_set_servers: z.unknown(),
  mcp_status: z.object({
    mcpServers: z.array(
      z.object({
        name: z.string(),
        status: z.string(),
        error: z.string().optional(),
        tools: z
          .array(
            z.object({
              name: z.string(),
              annotations: z
                .object({ destructive: z.boolean().optional(), readOnly: z.boolean().optional() })
                .optional(),
            }),
          )
          .default([]),
      }),
    ),
  }),
  apply_flag_settings: z.unknown(),
  get_session_cost: z.object({ text: z.string() }),
  interrupt: z.unknown(),
};

export type Question = keyof typeof CONTROL_ANSWERS;
export type AnswerTo<Asked extends Question> = z.output<(typeof CONTROL_ANSWERS)[Asked]>;
export type Account = z.output<typeof account>;
