import { onCleanUp } from "./cleanup.js";
import { importSource } from "./source.js";

const { startScriptedModel } = await importSource("rehearsal/model.ts");

/** A scripted model on loopback, and in `env` the variables that point the real CLI at it. */
export async function startModel(script) {
  const model = await startScriptedModel((request) => {
    model.requests.length = 0; // It would keep every request of a long benchmark.
    return script(request);
  });
  onCleanUp(model.stop);
  return {
    env: {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: "sk-ant-dummy-key",
      CLAUDE_CODE_MAX_RETRIES: "0",
    },
  };
}

export function call(tool, input) {
  return { calls: [{ tool, input }] };
}
