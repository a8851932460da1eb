// An MCP server for tests. Over stdio: `stdioMcpServer(options)` is the server's entry in a job.
// Over HTTP on loopback: `await startHttpMcpServer(options)`.
//
// options.tools: { NAME: { text, repeat, error, errorsFirst, annotations, touch, env } }
//   text: the result, `repeat` times over. error: always fails. errorsFirst: fails this many times, then works.
//   touch: a file that a call creates. env: the result is the server's environment, as JSON.
// options.delay: ms before it answers. options.pidFile: where it writes its process id (stdio).
// options.linger: stays alive when its client has gone (stdio). options.authorization: the header it wants (HTTP).
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const thisFile = fileURLToPath(import.meta.url);

export function stdioMcpServer(options) {
  return {
    command: process.execPath,
    args: [thisFile, Buffer.from(JSON.stringify(options)).toString("hex")],
  };
}

export async function startHttpMcpServer(options) {
  const calls = [];
  const answer = answerer(options, calls);
  const server = createServer(async (request, response) => {
    if (options.authorization && request.headers.authorization !== options.authorization) {
      return response.writeHead(401).end();
    }
    if (request.method !== "POST") return response.writeHead(405).end();
    const reply = await answer(await json(request));
    response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, calls, stop };
}

// Written against the wire format: loading the SDK would add half a second to every test.
function answerer({ tools = {}, delay = 0 }, calls = []) {
  const methods = {
    async initialize({ protocolVersion }) {
      await sleep(delay);
      return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "test", version: "1" } };
    },
    "tools/list": () => ({
      tools: Object.entries(tools).map(([name, { annotations }]) => ({
        name,
        description: name,
        inputSchema: { type: "object" },
        annotations,
      })),
    }),
    "tools/call"({ name, arguments: input }) {
      const { text = "done", repeat = 1, error = false, errorsFirst = 0, touch, env } = tools[name];
      calls.push({ name, input });
      if (touch) writeFileSync(touch, "");
      const isError = error || calls.filter((call) => call.name === name).length <= errorsFirst;
      const result = isError
        ? "The service is down."
        : env
          ? JSON.stringify(process.env)
          : text.repeat(repeat);
      return { content: [{ type: "text", text: result }], isError };
    },
  };
  return async ({ id, method, params }) => {
    if (id === undefined) return undefined;
    const outcome = methods[method]
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: "Method not found" } };
    return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
  };
}

if (process.argv[1] === thisFile) {
  const options = JSON.parse(Buffer.from(process.argv[2], "hex"));
  if (options.pidFile) writeFileSync(options.pidFile, String(process.pid));
  if (options.linger) {
    setTimeout(() => {}, 300_000);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  }
  const answer = answerer(options);
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const reply = await answer(JSON.parse(line));
    if (reply) console.log(reply);
  });
}
