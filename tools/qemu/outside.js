// The world outside the guest's daemon, on loopback: a scripted model, and a receiver that logs alerts.
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { startScriptedModel } from "../../src/rehearsal/model.ts";

const CALLS = {
  "Use the shell.": { tool: "Bash", input: { command: "echo sandboxed as process $$" } },
  "is a translation": { tool: "Write", input: { file_path: "de.json", content: '{"bye":"Tschüss"}' } },
};

const model = await startScriptedModel(({ text: prompt, results, headers }) => {
  if (prompt.includes("Hang.")) {
    writeFileSync("/run/hanging", "");
    return new Promise(() => {});
  }
  const call = Object.entries(CALLS).find(([words]) => prompt.includes(words))?.[1];
  if (call) return results[0]?.text ?? { calls: [call] };
  return `Paid with ${headers["x-api-key"] ? "a key" : "a login"}.`;
});

createServer(async (request, response) => {
  appendFileSync("/run/alerts", `${await text(request)}\n`);
  response.end();
}).listen(9000, "127.0.0.1", () => writeFileSync("/run/model-url", model.url));
