import * as z from "zod";
import { count, flag, oneOrMany, secret, section, text } from "./fields.ts";

const exactNumber = z
  .number()
  .refine(
    (value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER,
    "is too long for a number: put it in quotes",
  );

const fieldValue = z.union([z.string(), exactNumber, z.boolean(), z.null()]).transform(String);

const fieldPath = z.string().regex(/^[^.]+(\.[^.]+)*$/, "expected a dotted path, such as sender.login");

const nestedMap = z.record(z.string(), z.unknown()).transform((_, context) => {
  context.addIssue("write a nested field as a dotted path, such as sender.login");
  return z.NEVER;
});

const conditions = z
  .record(
    fieldPath,
    z
      .union([oneOrMany(fieldValue), nestedMap])
      .refine((values) => values.length > 0, "needs at least one value"),
  )
  .default({});

const filledSecret = secret.refine((value) => typeof value !== "string" || value.trim(), "cannot be empty");

const headerName = z
  .string()
  .regex(/^[\w-]+$/, "is not a header's name")
  .toLowerCase();

const common = {
  secret: oneOrMany(filledSecret)
    .refine((secrets) => secrets.length > 0, "needs at least one secret: there is no open mode")
    .describe("The sender's signing secret; a list while you rotate it."),
  events: oneOrMany(text).default([]).describe("The types of event that start a run; by default all."),
  when: conditions.describe("Dotted paths in the body, each with the values that it may have."),
  unless: conditions.describe("Dotted paths in the body; one match ignores the delivery."),
  bots: flag.default(false).describe("Also run for the bots of GitHub, GitLab and Slack."),
  backlog: count.default(1000).describe("The most events that may wait. Past it, senders get a 503."),
};

export const webhookSchema = z.discriminatedUnion("from", [
  section({
    from: z.enum([
      "github",
      "gitlab",
      "gitlab-token",
      "stripe",
      "slack",
      "shopify",
      "linear",
      "sentry",
      "standard",
      "svix",
    ]),
    ...common,
  }),
  section({
    from: z.literal("meta"),
    ...common,
    verify_token: filledSecret.optional().describe("The token that Meta sends when you subscribe."),
  }),
  section({
    from: z.literal("generic"),
    ...common,
    header: headerName.default("x-signature").describe("The header that holds the HMAC-SHA256."),
    prefix: z.string().default("").describe("What stands before the digest, such as sha256=."),
    encoding: z.enum(["hex", "base64"]).default("hex"),
    timestamp_header: headerName.optional().describe("Holds Unix seconds; TIMESTAMP.BODY is then signed."),
    id_field: fieldPath.optional().describe("The field of the body that a redelivery keeps."),
    event_field: fieldPath.default("type").describe("The field of the body that `events` matches."),
  }),
]);

export type WebhookTrigger = z.output<typeof webhookSchema>;
