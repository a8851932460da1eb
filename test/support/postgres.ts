import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = { uid: 65534, gid: 65534 };

/** Debian keeps the server's programs off the PATH. */
function program(name) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  return versions.map((version) => join(DEBIAN, version, "bin", name)).find(existsSync) ?? name;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A server of the caller's own, on loopback. It sorts text as English does, unlike SQLite. Call `remove` at the end. */
export async function startPostgres({ fsync = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "runleash-postgres-"));
  const data = join(folder, "open", "data");
  chmodSync(folder, 0o711);
  mkdirSync(join(folder, "open"));
  chmodSync(join(folder, "open"), 0o777);
  const options = { cwd: folder, ...(process.getuid() === 0 && NOBODY) };
  const control = (...args) => execa(program("pg_ctl"), ["-D", data, "-w", ...args], options);
  const english = ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  await execa(
    program("initdb"),
    ["-D", data, "-U", "runleash", "-A", "trust", "-E", "UTF8", "-N", ...english],
    options,
  );
  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=${fsync}`;
  const server = {
    port,
    url: `postgres://runleash@127.0.0.1:${port}`,
    start: () => control("-l", join(data, "log"), "-o", settings, "start"),
    /** `immediate` is a crash: nothing is said to the clients, and the next start recovers. */
    stop: (mode = "fast") => control("-m", mode, "stop"),
    async remove() {
      if (existsSync(join(data, "postmaster.pid"))) await server.stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}

export async function query(url, text, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** The URL of a new, empty database. */
export async function createDatabase(serverUrl, options = "") {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(`${serverUrl}/postgres`, `create database ${name} ${options}`);
  return `${serverUrl}/${name}`;
}

/** The global set-up of the tests that run again on PostgreSQL. */
export async function setup({ provide }) {
  const server = await startPostgres();
  provide("postgres", server.url);
  return server.remove;
}
