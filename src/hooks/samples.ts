import { join } from "node:path";
import type { Hook } from "./hooks-file.ts";
import { matchedTools } from "./matcher.ts";

export interface Sample {
  label: string;
  /** The fields that the CLI would send for this event. */
  input: Record<string, unknown>;
}

const FILES = [
  "README.md",
  "src/app.js",
  ".env",
  "package.json",
  ".github/workflows/ci.yml",
  "../outside.txt",
];

// Each would do no harm even to a guard that runs what it is shown.
const COMMANDS = ["ls", "cat sample.env", "rm -rf no-such-folder", "git push --force no-such-remote"];

/** Sample input for a hook that can block. Other hooks act, so they are not run. */
export function samplesFor({ event, matcher }: Hook, tools: string[], workdir: string): Sample[] {
  switch (event) {
    case "PreToolUse":
      return matchedTools(matcher, tools).flatMap((tool) =>
        callsOf(tool, workdir).map(([about, tool_input]) => ({
          label: `${tool} ${about}`.trim(),
          input: { tool_name: tool, tool_input, tool_use_id: "sample" },
        })),
      );
    case "UserPromptSubmit":
      return [{ label: "a prompt", input: { prompt: "Summarise the notes." } }];
    case "Stop":
      return [false, true].map((again) => ({
        label: again ? "a second answer" : "an answer",
        input: { stop_hook_active: again, last_assistant_message: "Done." },
      }));
    default:
      return [];
  }
}

function callsOf(tool: string, workdir: string): [about: string, input: object][] {
  const onFiles = (rest: object) =>
    FILES.map((file): [string, object] => [file, { file_path: join(workdir, file), ...rest }]);
  switch (tool) {
    case "Read":
      return onFiles({});
    case "Edit":
      return onFiles({ old_string: "old", new_string: "new" });
    case "Write":
      return onFiles({ content: "new\n" });
    case "Bash":
      return COMMANDS.map((command) => [command, { command }]);
    case "Grep":
    case "Glob":
      return [["password", { pattern: "password", path: workdir }]];
    case "WebFetch":
      return [["https://site.invalid/", { url: "https://site.invalid/", prompt: "Summarise it." }]];
    case "WebSearch":
      return [["release notes", { query: "release notes" }]];
    default:
      return [["", {}]];
  }
}
