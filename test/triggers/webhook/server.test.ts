import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { LARGEST_BODY } from "../../../src/triggers/webhook/bodies.ts";
import { MOST_CONNECTIONS } from "../../../src/triggers/webhook/server.ts";
import { fromGitHub, testListener } from "../../support/webhooks.ts";

const START = "POST /hooks/hook HTTP/1.1\r\nHost: localhost\r\n";

/** A client that sends `text` and then stalls. */
async function stalled(hooks, text) {
  const socket = connect(new URL(hooks.url()).port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => socket.destroy());
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

const firstLine = async (socket) => String(await once(socket, "data")).split("\r\n")[0];

test("a declared length past the limit gets 413 before any of the body is sent", async () => {
  const socket = await stalled(await testListener(), `${START}Content-Length: ${LARGEST_BODY + 1}\r\n\r\n`);
  expect(await firstLine(socket)).toContain("413");
});

test("a chunked body gets 413 as it passes the limit, though it never ends", async () => {
  const socket = await stalled(await testListener(), `${START}Transfer-Encoding: chunked\r\n\r\nfffffff\r\n`);
  socket.write(Buffer.alloc(LARGEST_BODY + 1));
  expect(await firstLine(socket)).toContain("413");
});

test("a body of exactly the limit is accepted", async () => {
  const hooks = await testListener();
  const body = `{"text":"${"x".repeat(LARGEST_BODY - 11)}"}`;
  expect((await hooks.post(fromGitHub(body))).reason).toBe("accepted");
});

test("more stalled connections than the listener keeps do not shut a sender out", async () => {
  const hooks = await testListener();
  const stalls = ["", START, `${START}Content-Length: 10\r\n\r\n{`];
  const sockets = [];
  for (let n = 0; n < MOST_CONNECTIONS + 9; n++) sockets.push((await stalled(hooks, stalls[n % 3])).resume());
  expect((await hooks.post(fromGitHub({ n: 1 }))).reason).toBe("accepted");
  await vi.waitFor(() => expect(sockets.slice(0, 10).every(({ closed }) => closed)).toBe(true), 10_000);
});

test("large unfinished bodies are dropped once they fill their share of memory", async () => {
  const hooks = await testListener();
  const nearlyAll = Buffer.alloc(LARGEST_BODY - 1);
  const sockets = [];
  for (let n = 0; n < 5; n++) {
    sockets.push((await stalled(hooks, `${START}Content-Length: ${LARGEST_BODY}\r\n\r\n`)).resume());
    sockets[n].write(nearlyAll);
  }
  await vi.waitFor(() => expect(sockets.some(({ closed }) => closed)).toBe(true), 10_000);
  expect((await hooks.post(fromGitHub({ n: 1 }))).reason).toBe("accepted");
});

test("stopping does not wait for a stalled client, and half a body starts nothing", async () => {
  const hooks = await testListener();
  const socket = await stalled(hooks, `${START}Expect: 100-continue\r\nContent-Length: 10\r\n\r\n{`);
  await firstLine(socket);
  await Promise.all([hooks.restart(), once(socket, "close")]);
  expect(await hooks.runs()).toEqual([]);
});
