import { dirname, join } from "node:path";
import { entryPoint } from "../package.ts";
import type { EventName } from "./events.ts";
import type { CommandHandler } from "./hooks-file.ts";

/** What the relay is to run. */
export interface RelayOrder {
  run: string[];
  event: EventName;
  root: string;
}

/** The arguments with which Node runs a command hook through the relay. */
export function relayArguments(
  root: string,
  event: EventName,
  { command, args }: CommandHandler,
): [string, string] {
  const run = args
    ? [command, ...args].map((word) => withProjectDir(word, root))
    : ["/bin/sh", "-c", command];
  const order: RelayOrder = { run, event, root };
  // Escaped, or the CLI would fill in its own idea of the project, which is the workdir.
  return [join(dirname(entryPoint), "hook-relay.js"), JSON.stringify(order).replaceAll("$", "\\u0024")];
}

export function withProjectDir(word: string, root: string): string {
  return word.replace(/\$\{CLAUDE_PROJECT_DIR\}|\$CLAUDE_PROJECT_DIR\b/g, () => root);
}
