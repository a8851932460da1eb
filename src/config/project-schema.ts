import * as z from "zod";
import { channelSchema, notifySchema, webUrl } from "./channel-schema.ts";
import { address, count, duration, name, period, secret, section, text, usd } from "./fields.ts";

export const projectSchema = section({
  listen: address
    .prefault("127.0.0.1:8787")
    .describe("For webhooks and /healthz; opened only if a job has a webhook."),
  dashboard: z
    .union([z.literal(false), address])
    .prefault("127.0.0.1:8788")
    .describe("Pages and /metrics, or false."),
  state: text.default(".runleash").describe("The folder of the database and the locks."),
  database: secret.optional().describe("A PostgreSQL URL. By default, SQLite in the state folder."),
  lease: duration
    .refine((ms) => ms >= 5000, "expected at least 5s")
    .prefault("30s")
    .describe(
      "How long a node's runs go on without the database. Other nodes take over after twice as long.",
    ),
  concurrency: count.default(4).describe("The most runs at once on one machine."),
  budget: section({ day: usd.default(20), month: usd.default(200) })
    .prefault({})
    .describe("Dollars per UTC day and month."),
  retention: period.prefault("30d").describe("How long payloads and transcripts are kept."),
  claude: text.optional().describe("The CLI to run; by default the copy installed with runleash."),
  auth: z.enum(["login", "key"]).optional().describe("Which credential pays. Required when both exist."),
  heartbeat: section({ url: webUrl, every: duration.prefault("1m") }).optional(),
  // With every channel commented out, YAML gives null.
  channels: z
    .record(name, channelSchema)
    .nullish()
    .transform((channels) => channels ?? {}),
  notify: notifySchema,
});

export type Settings = z.output<typeof projectSchema>;
