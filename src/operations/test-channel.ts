import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { ChannelError, send } from "../channels/send.ts";
import { findChannel, unknownChannel } from "../config/channel-checks.ts";
import { hasOwnRecipient } from "../config/channel-schema.ts";
import { Refusal, UsageError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import { hurry } from "../store/outbox.ts";

/** Sends a test message, past the outbox. `to` is for email. */
export async function testChannel({ project, db }: Runtime, name: string, to: string[] = []): Promise<void> {
  const channel = findChannel(project.settings, name);
  if (!channel) throw new UsageError(unknownChannel(project.settings, name));
  if (to.length > 0 && channel.type !== "email") throw new UsageError("--to works only with email.");
  if (to.length === 0 && !hasOwnRecipient(channel)) {
    throw new UsageError(`The channel "${name}" has no \`to\`. Say who gets the test, with --to ADDRESS.`);
  }
  try {
    await send(project, name, {
      // Only a result may name its recipients.
      kind: to.length > 0 ? "result" : "notice",
      id: randomUUID(),
      title: "A test from runleash",
      text: `The channel "${name}" works. This was sent from ${hostname()}.`,
      to,
    });
  } catch (error) {
    throw error instanceof ChannelError ? new Refusal(error.message) : error;
  }
  await hurry(db, ["refused", "unreachable", "unknown"], name);
}
