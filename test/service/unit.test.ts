import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { DRAIN_TIME } from "../../src/queue/worker.ts";
import { currentAccount } from "../../src/service/account.ts";
import { install } from "../../src/service/install.ts";
import { placesOf } from "../../src/service/places.ts";
import { unitFor } from "../../src/service/unit.ts";
import { valuesOf, word, wordsOf } from "../../src/service/unit-syntax.ts";
import { lingerWarning, serviceWarnings } from "../../src/service/warnings.ts";
import { runleash } from "../support/cli.ts";
import { projectFolder, scratchFolder, testProject, writeFiles } from "../support/project.ts";

/** An account whose home, and so whose user services, are this test's own. */
function scratchAccount(files = {}) {
  const home = scratchFolder(files);
  vi.stubEnv("XDG_CONFIG_HOME", join(home, ".config"));
  onTestFinished(() => vi.unstubAllEnvs());
  return { account: { ...currentAccount(), home }, home, places: placesOf("user", "runleash") };
}

function installFor(project, { account, places }) {
  return install(project, places, account, unitFor(project, places, account));
}

function warningsAfterAdding(job, { root }, env = {}) {
  writeFiles(root, { "jobs/added.yaml": { prompt: "prompts/task.md", ...job } });
  const project = loadProject(root, env);
  return serviceWarnings(project, [project.jobs.get("added")]).filter((text) => !text.includes("linger"));
}

test("the service may write where its jobs do, and nowhere that they only read", () => {
  const { account, home, places } = scratchAccount();
  const project = testProject({
    settings: { state: "/var/lib/state" },
    jobs: {
      reads: { workdir: "/srv/docs", deliver: { file: "/srv/out/{{date}}/a.md" } },
      edits: { workdir: "/srv/my site", tools: ["Edit(docs/**)"], deliver: { file: "reports/a.md" } },
      builds: { workdir: "/srv/app", prepare: { run: ["make"], cwd: "{{workdir}}" } },
    },
  });
  const caches = [".claude", ".cache", ".npm"].map((name) => join(home, name));
  const folders = [project.root, "/var/lib/state", "/srv/app", "/srv/my site", "/srv/out", ...caches];
  const { text, sandbox } = unitFor(project, places, account);
  expect(wordsOf(text, "ReadWritePaths")).toEqual(folders.map((folder) => `-${folder}`));
  expect(sandbox).toBeUndefined();
});

test("the unit finds programs under the home folder, loads credentials, and lets a login be renewed", () => {
  const { account, home, places } = scratchAccount({
    ".local/bin/claude": "",
    ".nvm/bin/npx": "",
    ".claude/.credentials.json": {},
    ".config/runleash/credentials/API_TOKEN": "the-secret-itself",
  });
  vi.stubEnv("PATH", join(home, ".nvm/bin"));
  const { text, writable } = unitFor(testProject(), places, account);
  expect(wordsOf(text, "Environment")[0]).toContain(
    [join(home, ".nvm/bin"), join(home, ".local/bin")].join(delimiter),
  );
  expect(valuesOf(text, "LoadCredential")).toEqual([`API_TOKEN:${places.credentials}/API_TOKEN`]);
  expect(writable).toContain(home);
  expect(text).not.toMatch(/^User=|the-secret-itself/m);
});

test("a stop outlasts the drain, and a child's death for memory is not the daemon's", () => {
  const unit = readFileSync("systemd/runleash.service", "utf8");
  expect(Number.parseInt(valuesOf(unit, "TimeoutStopSec")[0], 10) * 1000).toBeGreaterThanOrEqual(
    2 * DRAIN_TIME,
  );
  expect(valuesOf(unit, "OOMPolicy")).toEqual(["continue"]);
});

test("any path comes back from a unit as it went in", () => {
  const path = fc.string({ unit: fc.constantFrom(..."a/ %\"'\\$é") }).map((name) => `/${name}x`);
  const roundTrip = (paths) => {
    expect(wordsOf(`Key=${paths.map(word).join(" ")}`, "Key")).toEqual(paths);
  };
  fc.assert(fc.property(fc.array(path), roundTrip), { seed: 1 });
  expect(() => word("/a\nExecStartPre=x")).toThrow(/cannot hold/);
});

test("an install makes a private state, follows Bash with the drop-in, and spares another project's unit", async () => {
  const user = scratchAccount();
  const project = testProject({ jobs: { shell: { tools: ["Bash(ls)"] } } });
  expect(await installFor(project, user)).toEqual([user.places.unit, user.places.sandboxDropIn]);
  expect(statSync(project.stateFolder).mode & 0o777).toBe(0o700);
  await installFor({ ...project, jobs: new Map() }, user);
  expect(existsSync(user.places.sandboxDropIn)).toBe(false);
  await expect(installFor(testProject(), user)).rejects.toThrow(/serves .*--name/);
});

test.each([
  [{ tools: ["Bash(ls)"] }, /^added cannot work under runleash\.service: .*drop-in.*--install --user/],
  [{ deliver: { file: "/srv/out/{{date}}.md" } }, /\/srv\/out is read-only/],
  [{ workdir: "/var/tmp/site" }, /\/tmp of its own/],
  [{ prepare: ["/usr/bin/sudo", "true"] }, /sudo cannot gain rights/],
  [{ mcp: { db: { command: "no-such-server" } } }, /no-such-server is not on the service's PATH/],
  [{ prepare: { run: ["true"], env: { A: { env: "IN_SHELL" } } } }, /IN_SHELL is set only in this shell/],
])("check names %j, added after the install", async (job, warning) => {
  const project = testProject();
  await installFor(project, scratchAccount());
  expect(warningsAfterAdding(job, project, { IN_SHELL: "x" })).toEqual([expect.stringMatching(warning)]);
});

test("check counts the owner's own drop-ins, and a secret in .env", async () => {
  const user = scratchAccount({
    ".config/systemd/user/runleash.service.d/override.conf": "ReadWritePaths=/srv\n",
  });
  const project = testProject({ files: { ".env": "TOKEN=x" } });
  await installFor(project, user);
  const job = {
    prepare: { run: ["true"], env: { A: { env: "TOKEN" } } },
    deliver: { file: "/srv/out/a.md" },
  };
  expect(warningsAfterAdding(job, project)).toEqual([]);
});

test("with no unit installed, check names only what no install would mend", () => {
  scratchAccount();
  expect(warningsAfterAdding({ tools: ["Bash(ls)"], deliver: { file: "/srv/a.md" } }, testProject())).toEqual(
    [],
  );
  expect(warningsAfterAdding({ prepare: ["sudo", "true"] }, testProject())).toEqual([
    expect.stringMatching(/^added would fail as a systemd service: sudo/),
  ]);
});

test("service prints the unit alone on stdout, and what is left to do on stderr", async () => {
  const folder = projectFolder({ jobs: { task: {} } });
  const { stdout, stderr } = await runleash(folder, ["service", "--user"]);
  expect(valuesOf(stdout, "WorkingDirectory")).toEqual([folder]);
  expect(valuesOf(stdout, "WantedBy")).toEqual(["default.target"]);
  expect(stderr).toMatch(/Provide ANTHROPIC_API_KEY.*runleash service --install --user$/s);
});

test("a user service without lingering gets a warning", () => {
  expect(lingerWarning({ scope: "user" }, "never-lingers")).toEqual([
    expect.stringMatching(/Logging out stops/),
  ]);
  expect(lingerWarning({ scope: "system" }, "never-lingers")).toEqual([]);
});

test("check does not miss the secrets that only the installed service has", async () => {
  const credentials = ["ANTHROPIC_API_KEY", "TOKEN", "ping-url"];
  const user = scratchAccount(
    Object.fromEntries(credentials.map((name) => [`.config/runleash/credentials/${name}`, "x"])),
  );
  const project = testProject({
    settings: { heartbeat: { url: { file: "secrets/ping-url" } } },
    jobs: { a: { prepare: { run: ["true"], env: { A: { env: "TOKEN" }, B: { env: "NOWHERE" } } } } },
  });
  await installFor(project, user);
  const { stdout } = await runleash(project.root, ["check"], { env: { HOME: user.home } });
  expect(stdout.match(/not ready +\w+/g)).toEqual([expect.stringContaining("NOWHERE")]);
  expect(stdout).toContain("Only the service has ANTHROPIC_API_KEY, ping-url, TOKEN");
  expect(stdout).not.toMatch(/no API key|No heartbeat|paid by/);
});
