import { redact } from "./redaction.ts";
import type { Log } from "./runtime.ts";
import { printable } from "./terminal.ts";

type Level = keyof Log;

/** syslog's, which journald reads from the start of each line. */
const PRIORITIES = { info: 6, warn: 4, error: 3 };

function logTo(write: (level: Level, message: string) => void): Log {
  const at = (level: Level) => (message: string) => write(level, printable(redact(message)));
  return { info: at("info"), warn: at("warn"), error: at("error") };
}

/** News goes to stdout and trouble to stderr. Later lines are indented, so outside text cannot pose as an entry. */
export function daemonLog(): Log {
  const inJournal = process.env.JOURNAL_STREAM !== undefined && !process.stdout.isTTY;
  return logTo((level, message) => {
    const prefix = inJournal
      ? `<${PRIORITIES[level]}>`
      : `${new Date().toISOString().slice(0, 19)}Z ${level.padEnd(5)} `;
    const stream = level === "info" ? process.stdout : process.stderr;
    stream.write(`${prefix}${message.replaceAll("\n", `\n${inJournal ? prefix : ""}  `)}\n`);
  });
}

export async function jsonLog(): Promise<Log> {
  const { pino } = await import("pino");
  const logger = pino({ base: null, formatters: { level: (level) => ({ level }) } });
  return logTo((level, message) => logger[level](message));
}

/** For commands, which keep stdout for their result. */
export function commandLog(): Log {
  return logTo((level, message) => level !== "info" && process.stderr.write(`${message}\n`));
}
