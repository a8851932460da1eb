import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "./daemon.js";

export const SECRET = "a-secret-for-the-benchmark";

/** A job's `on.webhook`. */
export const WEBHOOK = { from: "github", secret: SECRET, events: "issues", backlog: 300_000 };

export function sign(body, key = SECRET) {
  return createHmac("sha256", key).update(body).digest("hex");
}

/** Posts a signed event that differs from every other, as GitHub would. */
export async function post({ url }, job, fields = {}) {
  const id = randomUUID();
  const body = JSON.stringify({ action: "opened", id, ...fields });
  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": id,
    "x-hub-signature-256": `sha256=${sign(body)}`,
  };
  const response = await fetch(`${url}/hooks/${job}`, { method: "POST", headers, body });
  const answer = await response.text();
  if (!response.ok) throw new Error(`${response.status}: ${answer}`);
}

/** Debian's `webhook`, with one hook called `bench` that checks the same signature. */
export async function startWebhookServer(project, hook) {
  const parameter = { source: "header", name: "X-Hub-Signature-256" };
  const rule = { match: { type: "payload-hmac-sha256", secret: SECRET, parameter } };
  project.write("hooks.yaml", [{ id: "bench", "trigger-rule": rule, ...hook }]);
  const port = await freePort();
  const server = startServer(project, "webhook", ["-hooks", "hooks.yaml", "-ip", "127.0.0.1", "-port", port]);
  const url = `http://127.0.0.1:${port}`;
  for (let tries = 1; !(await fetch(url).catch(() => false)); tries++) {
    if (tries === 100) throw new Error("`webhook` did not start.");
    await sleep(50);
  }
  return { ...server, url };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}
