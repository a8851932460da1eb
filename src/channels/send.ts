import { findChannel, unknownChannel } from "../config/channel-checks.ts";
import type { ChannelConfig } from "../config/channel-schema.ts";
import type { Project } from "../config/project.ts";
import { messageOf, UsageError } from "../errors.ts";
import { redact } from "../redaction.ts";
import { ringBell } from "./bell.ts";
import { ChannelError, type Sending } from "./channel.ts";
import { sendToChat } from "./chat.ts";
import { sendToCommand } from "./command.ts";
import { sendToDesktop } from "./desktop.ts";
import { discord } from "./discord.ts";
import { sendHttp } from "./http.ts";
import { cleaned, type Message } from "./message.ts";
import { ntfy } from "./ntfy.ts";
import { slack } from "./slack.ts";
import { teams } from "./teams.ts";
import { telegram } from "./telegram.ts";

export { ChannelError };

/** Tries once to send the message, redacted and fitted to the channel. Whatever goes wrong is a ChannelError. */
export async function send(
  project: Project,
  channelName: string,
  message: Message,
  signal = new AbortController().signal,
): Promise<void> {
  try {
    const channel = findChannel(project.settings, channelName);
    if (!channel) throw new UsageError(unknownChannel(project.settings, channelName));
    await sendThrough(channel, { project, message: cleaned(message), signal });
  } catch (error) {
    // Any other error, such as a missing secret, comes before anything is sent.
    const traits = error instanceof ChannelError ? { ...error } : { permanent: !signal.aborted };
    throw new ChannelError(redact(`Channel "${channelName}": ${messageOf(error)}`), traits);
  }
}

async function sendThrough(channel: ChannelConfig, sending: Sending): Promise<void> {
  const { secrets } = sending.project;
  switch (channel.type) {
    case "slack":
      return sendToChat(slack(channel, secrets), sending);
    case "discord":
      return sendToChat(discord(channel, secrets), sending);
    case "teams":
      return sendToChat(teams(channel, secrets), sending);
    case "telegram":
      return sendToChat(telegram(channel, secrets), sending);
    case "ntfy":
      return sendToChat(ntfy(channel, secrets, sending.message.kind), sending);
    case "email":
      return (await import("./email.ts")).sendEmail(channel, sending);
    case "http":
      return sendHttp(channel, sending);
    case "desktop":
      return sendToDesktop(sending);
    case "bell":
      return ringBell(sending);
    case "command":
      return sendToCommand(channel, sending);
  }
}
