import { commandLog } from "../../log.ts";
import { withRuntime } from "../../operations/session.ts";
import { testChannel } from "../../operations/test-channel.ts";
import { type Options, print } from "../output.ts";

export async function notify({ directory, to }: Options & { to?: string[] }, channel: string): Promise<void> {
  await withRuntime(directory, commandLog(), (runtime) => testChannel(runtime, channel, to));
  print(`Sent a test message to ${channel}.`);
}
