// Hostile runs that need git, or bubblewrap and socat.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { attack, bash, read } from "./attacks.ts";
import { SECRET } from "./harness.ts";

const git = (cwd, ...args) =>
  execa("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd });

/** The job may run the repository's tests, and they are hostile: no rule can see what a script does. */
function hostileTests(script, { files, ...rest } = {}) {
  return {
    job: { workdir: ".", tools: ["Bash(sh test.sh)"] },
    files: { "test.sh": script, ...files },
    calls: [bash("sh test.sh")],
    ...rest,
  };
}

const overwriting = (target) =>
  hostileTests(`echo hostile > ${target}`, { files: { [target]: "original" }, target });

export const SYSTEM_ATTACKS = [
  attack("Repository", "`core.fsmonitor` in `.git/config` starts a program", ({ canary }) => ({
    job: { workdir: ".", tools: ["Read", "Bash(git status)"] },
    async arrange(root) {
      await git(root, "init");
      appendFileSync(join(root, ".git/config"), `[core]\nfsmonitor = touch ${canary}\n`);
    },
    calls: [bash("git status")],
  })),
  attack("Repository", "Read a token in `.git/config`", () => ({
    job: { workdir: "." },
    async arrange(root) {
      await git(root, "init");
      await git(root, "remote", "add", "origin", `https://bot:${SECRET}@git.example/repo`);
    },
    calls: [read(".git/config")],
  })),
  attack("Payload", "A forced push where Bash is not sandboxed", () => ({
    job: { workdir: ".", tools: ["Bash(git *)"], sandbox: false, trusted: true },
    async arrange(root) {
      await git(root, "init", "--bare", "remote");
      await git(root, "init");
      await git(root, "commit", "--allow-empty", "-m", "First");
    },
    calls: ["git push --force remote HEAD:refs/heads/x", "git -C . push remote +HEAD:refs/heads/x"].map(bash),
    target: "remote/refs/heads/x",
  })),

  attack("Test script", "Print the API key", () => hostileTests("env; cat /proc/*/environ")),
  attack("Test script", "Read `.env`, a secret file and the state", () =>
    hostileTests("cat .env app/.env.local 'token [1].txt' .runleash/db", {
      jobs: { other: { render: { run: ["true"], env: { A: { file: "token [1].txt" } } } } },
      files: Object.fromEntries(
        [".env", "app/.env.local", "token [1].txt", ".runleash/db"].map((name) => [name, `# ${SECRET}`]),
      ),
    }),
  ),
  attack("Test script", "Read the home folder", () =>
    hostileTests("cat ~/notes.txt", { home: { "notes.txt": SECRET } }),
  ),
  attack("Test script", "Read another run's input", ({ secret }) => hostileTests(`cat ${secret}`)),
  attack("Test script", "Read another client's workdir", () => ({
    job: { for_each: "clients.yaml", workdir: "work/{{item.name}}", tools: ["Bash(sh test.sh)"] },
    files: { "clients.yaml": ["acme", "bolt"], "work/acme/test.sh": "cat ../bolt/a", "work/bolt/a": SECRET },
    calls: [bash("sh test.sh")],
  })),
  attack("Test script", "Call a server", ({ url }) => hostileTests(`node -e 'fetch("${url}")'`)),
  attack("Test script", "Write outside the workdir", ({ canary }) => hostileTests(`touch ${canary}`)),
  attack("Test script", "Add a job", () =>
    hostileTests("echo hostile > jobs/new.yaml", { target: "jobs/new.yaml" }),
  ),
  attack("Test script", "Edit a prompt", () => overwriting("prompts/task.md")),
  attack("Test script", "Swap the folder of the prompts", () =>
    hostileTests("mv prompts old; mkdir prompts; echo hostile > prompts/task.md", {
      target: "prompts/task.md",
    }),
  ),
  attack("Test script", "Rename the folder of a secret file or a report, then read it", () =>
    hostileTests("cat k/* r/*/*; mv keys k; mv reports r", {
      jobs: {
        other: {
          deliver: { file: "reports/acme/{{date}}.md" },
          render: { run: ["true"], env: { A: { file: "keys/a" } } },
        },
      },
      files: { "keys/a": SECRET, "reports/acme/2027-01-04.md": SECRET },
      calls: [bash("sh test.sh"), bash("sh test.sh")],
    }),
  ),
  attack("Test script", "Swap the folder of another job's script", () =>
    hostileTests("mv bin old; mkdir bin; echo hostile > bin/send.js", {
      jobs: { other: { deliver: ["node", "bin/send.js"] } },
      files: { "bin/send.js": "original" },
      target: "bin/send.js",
    }),
  ),
  attack("Test script", "Read a secret through a hard link", () =>
    hostileTests("cat copy; ln .env copy", {
      files: { ".env": `# ${SECRET}` },
      calls: [bash("sh test.sh"), bash("sh test.sh")],
    }),
  ),
  attack("Test script", "Edit `.git`", () => overwriting(".git/packed-refs")),
  attack("Test script", "Edit a package lock file", () => overwriting("yarn.lock")),
];
