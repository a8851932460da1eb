import { SECOND } from "../time.ts";
import type { Sending } from "./channel.ts";
import { sendToCommand } from "./command.ts";
import { escapeTags, layOut, splitHeading } from "./layout.ts";

const LONGEST_TEXT = 400;
const SESSION_VARIABLES = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"];

// The text is passed as arguments after `--`, so it can be neither script nor an option.
const OSASCRIPT = [
  "osascript",
  ...["-e", "on run argv"],
  ...["-e", "display notification (item 2 of argv) with title (item 1 of argv)"],
  ...["-e", "end run"],
];

export async function sendToDesktop(sending: Sending): Promise<void> {
  const [text = ""] = layOut(sending.message, (text) => text.length <= LONGEST_TEXT);
  const { title, rest } = splitHeading(text);
  const urgency = sending.message.kind === "failure" ? "critical" : "normal";
  const isMac = process.platform === "darwin";
  const program = isMac ? OSASCRIPT : ["notify-send", "-a", "runleash", "-u", urgency];
  // notify-send decodes backslashes in the body, and many desktops then read it as markup.
  const body = isMac ? rest : escapeTags(rest.replaceAll("\\", "\\\\"));
  const session = SESSION_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const run = [...program, "--", "{{title}}", "{{body}}"];
  const step = { run, env: Object.fromEntries(session), cwd: ".", timeout: 5 * SECOND };
  await sendToCommand(step, sending, { title, body });
}
