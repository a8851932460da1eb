import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { eventually, runleash, runleashJson, startDaemon } from "../../support/cli.ts";
import { testModel } from "../../support/model.ts";
import { createDatabase, query, startPostgres } from "../../support/postgres.ts";
import { projectFolder, scratchFolder, writeFiles } from "../../support/project.ts";
import { startReceiver } from "../../support/receiver.ts";
import { fromGitHub, post } from "../../support/webhooks.ts";

/** A server for this file's tests, which may stop it. */
export function usePostgres() {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startPostgres()));
  afterAll(() => server.remove());
  return server;
}

/** One project on a new database. Each `machine` is a copy of it, with its own state folder and HOME. */
export async function cluster(server, { replies = ["All is well."], settings = {}, jobs, files }) {
  const [model, ops, url] = [
    await testModel(...replies),
    await startReceiver(),
    await createDatabase(server.url),
  ];
  const runs = () => query(url, "select * from runs order by seq");
  const shared = {
    database: { env: "DATABASE_URL" },
    lease: "10s",
    channels: { ops: { type: "http", url: ops.url } },
  };

  function machine(differences = {}) {
    const folder = projectFolder({
      settings: { ...shared, ...settings, ...differences.settings },
      jobs: { ...jobs, ...differences.jobs },
      files,
    });
    const env = { ...model.env, HOME: scratchFolder(), DATABASE_URL: url, ...differences.env };
    const read = (file) =>
      existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : undefined;
    const self = {
      folder,
      read,
      name: () => read(".runleash/node").trim(),
      cli: (...args) => runleash(folder, args, { env }),
      json: (...args) => runleashJson(folder, args, { env }),
      write: (files) => writeFiles(folder, files),
      edit: (name, job) => self.write({ [`jobs/${name}.yaml`]: { prompt: "prompts/task.md", ...job } }),
      send: (job, payload = {}) => post(`${self.url}/hooks/${job}`, fromGitHub(payload)),
      start: async () => Object.assign(self, await startDaemon(folder, { env })),
    };
    return self;
  }

  return {
    model,
    ops,
    url,
    runs,
    machine,
    start: (...differences) => Promise.all(differences.map((each) => machine(each).start())),
    runsBecome: (expected, timeout = 60_000) =>
      eventually(async () => expect(await runs()).toMatchObject(expected), timeout),
    asked: (count) => eventually(() => expect(model.requests).toHaveLength(count)),
    alerts: () => ops.accepted.map(({ kind, title }) => `${kind}: ${title}`),
  };
}

/** A way to the test's own database that can go silent, as a cut cable does, hang up, or drop the answer to a commit. */
export async function cable(url) {
  const target = new URL(url);
  const sockets = new Set();
  const line = { isCut: false, isRefusing: false, refused: 0, loseCommitAfter: undefined, lostCommits: 0 };
  function refuse(socket) {
    line.refused++;
    socket.destroy();
  }
  const server = createServer((near) => {
    if (line.isRefusing) return refuse(near);
    const far = connect(Number(target.port), target.hostname);
    let isDoomed = false;
    let isSilent = false;
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => line.isCut || [near, far].map((end) => end.destroy()));
    }
    near.on("data", (bytes) => {
      isSilent ||= line.isCut;
      if (line.loseCommitAfter?.test(bytes.toString("latin1")))
        [isDoomed, line.loseCommitAfter] = [true, undefined];
      if (!isSilent) far.write(bytes);
    });
    far.on("data", (bytes) => {
      isSilent ||= line.isCut;
      if (isDoomed && bytes.includes("COMMIT")) {
        line.lostCommits++;
        near.destroy();
      } else if (!isSilent) near.write(bytes);
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const dropAll = () => [...sockets].map((socket) => socket.destroy());
  onTestFinished(() => void [server.close(), dropAll()]);
  return Object.assign(line, {
    url: url.replace(`:${target.port}/`, `:${server.address().port}/`),
    dropAll,
    mend() {
      line.isCut = false;
      dropAll();
    },
  });
}

export async function opened(opening) {
  const db = await opening;
  onTestFinished(() => db.destroy());
  return db;
}
