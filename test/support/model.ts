import { onTestFinished } from "vitest";
import { startScriptedModel } from "../../src/rehearsal/model.ts";
import { scratchFolder } from "./project.ts";

export const DUMMY_KEY = "sk-ant-dummy-key-for-tests";

/**
 * A scripted model for this test, and in `env` the variables that point a real run at it.
 * Each argument is the reply for one turn, or a function from the request to it; the last one repeats.
 *
 *     await testModel("All is well.")
 *     await testModel(call("Read", { file_path: "notes.md" }), ({ results }) => results[0].text)
 *     await testModel({ text: "Done.", usage: costing(0.25) })
 *     await testModel({ status: 401 })
 */
export async function testModel(...turns) {
  const model = await startScriptedModel((request) => {
    const reply = turns[Math.min(request.turn, turns.length) - 1];
    return typeof reply === "function" ? reply(request) : reply;
  });
  onTestFinished(model.stop);
  const env = {
    HOME: scratchFolder(),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_MAX_RETRIES: "0",
  };
  return { ...model, env };
}

export function call(tool, input = {}) {
  return { calls: [{ tool, input }] };
}

/** The reply of a model that hangs. */
export function never() {
  return new Promise(() => {});
}

/** The usage that costs this much with the default model, at $10 per million output tokens. */
export function costing(usd) {
  return { output: Math.round(usd * 100_000) };
}
