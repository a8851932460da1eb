import * as z from "zod";
import { notifySchema } from "./channel-schema.ts";
import { cronSchema } from "./cron-schema.ts";
import { count, duration, flag, oneOrMany, period, rate, section, text, usd } from "./fields.ts";
import { deliverySteps, prepareSteps, step } from "./step-schema.ts";
import { allowedTool, deniedTool, mcpServers } from "./tool-schema.ts";
import { watchSchema } from "./watch-schema.ts";
import { webhookSchema } from "./webhook-schema.ts";

const budgetShape = { day: usd.optional(), month: usd.optional() };

export const jobSchema = section({
  on: section({
    cron: cronSchema.optional(),
    watch: watchSchema.optional(),
    webhook: webhookSchema.optional(),
    after: oneOrMany(text).default([]).describe("Jobs whose success starts this one."),
  })
    .prefault({})
    .describe("What starts the job. Without it, the job runs by hand."),
  for_each: text.optional().describe("A YAML list or CSV table of items, each with a name."),
  prompt: text
    .refine(
      (file) => !/\s/.test(file) || /\.\w+$/.test(file),
      "names a file, such as prompts/task.md. Put the text there",
    )
    .describe("The prompt file."),
  context: oneOrMany(text).default([]).describe("Files added to the system prompt."),
  model: text.regex(/^\w[\w.:@/[\]-]*$/, "is not a model's name or alias").default("sonnet"),
  limits: section({ turns: count.default(12), usd: usd.default(1), time: duration.prefault("10m") })
    .prefault({})
    .describe("Per run."),
  budget: section({ ...budgetShape, item: section(budgetShape).prefault({}) })
    .prefault({})
    .describe("Dollars per UTC day and month; by default half of the project's."),
  rate: rate.optional().describe("The most starts in a period, such as 6/h."),
  retention: period.optional().describe("Shortens the project's retention for this job."),
  workdir: text
    .optional()
    .describe("The folder that the agent works in; by default an empty scratch folder."),
  tools: oneOrMany(allowedTool).prefault(["Read", "Grep", "Glob"]),
  deny: oneOrMany(deniedTool).default([]).describe("On top of the built-in rules."),
  sandbox: z
    .union([
      z.literal(false),
      z.literal(true).transform(() => ({ domains: [] })),
      section({ domains: oneOrMany(text).default([]) }),
    ])
    .prefault({})
    .describe("For Bash: the domains that it may reach, or false."),
  trusted: flag.default(false).describe("Allows wide rights. Never for a job that a webhook feeds."),
  mcp: mcpServers.default({}),
  settings: text
    .optional()
    .describe("A file of hooks, pinned by `runleash vet`. By default all hooks are off."),
  prepare: prepareSteps.default([]).describe("Steps before the agent; their stdout becomes an input."),
  expect: section({
    tools: oneOrMany(text).default([]).describe("Tools that must have been called with success."),
    figures: flag.default(false).describe("Every number in the result must come from an input or a tool."),
    schema: text.optional().describe("A JSON Schema file that the result must satisfy."),
    files: oneOrMany(text.regex(/^[^*]*$/, "names each file in full: there are no wildcards here"))
      .default([])
      .describe("Files in workdir that this run must write."),
    run: step.optional().describe("A check that must exit 0."),
  }).prefault({}),
  render: step.optional().describe("Its stdout is the text to deliver; its files go in {{out}}."),
  approve: flag.default(false).describe("Hold the rendered result for a person."),
  deliver: deliverySteps.default([]),
  notify: notifySchema,
});

export type JobFile = z.output<typeof jobSchema>;
