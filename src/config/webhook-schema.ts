import * as z from "zod";
import { count, flag, oneOrMany, scalar, secret, section, text } from "./fields.ts";

const conditions = z.record(text, oneOrMany(scalar)).default({});

export const webhookSchema = section({
  from: z.enum(["github"]),
  secret: oneOrMany(secret),
  events: oneOrMany(text).default([]),
  when: conditions,
  unless: conditions,
  bots: flag.optional(),
  backlog: count.default(1000),
});

export type WebhookTrigger = z.output<typeof webhookSchema>;
