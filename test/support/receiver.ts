import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * An HTTP server on loopback. `answer` returns `{ status, body, headers }`, "hang", "reset", or nothing for a 200,
 * and can be replaced. `requests` holds all that came, and `accepted` the JSON of those that got a 2xx.
 */
export async function startReceiver(answer = () => {}) {
  const receiver = { url: "", requests: [], accepted: [], answer };
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body, json: body && JSON.parse(body), at: performance.now() };
    receiver.requests.push(request);
    const reply = (await receiver.answer(request)) ?? { status: 200, body: "ok" };
    if (reply === "hang") return;
    if (reply === "reset") return incoming.socket.destroy();
    if (reply.status < 300) receiver.accepted.push(request.json);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}`, close });
}
