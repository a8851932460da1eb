import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../config/project.ts";
import { baseEnvironment } from "../process/environment.ts";
import { findOnPath, isExecutable } from "../process/programs.ts";
import { Refused } from "./refusal.ts";

const PACKAGE = "@anthropic-ai/claude-code";
/** An update removes the old file a moment before the new one is there. */
const WAITS_FOR_AN_UPDATE = [0, 100, 400, 1000];

/** The CLI's real path. Looked up for each run, since an update may repoint a link. */
export async function findClaude(project: Project): Promise<string> {
  const { claude } = project.settings;
  if (!claude) return bundledClaude();
  for (const wait of WAITS_FOR_AN_UPDATE) {
    if (wait > 0) await sleep(wait);
    const found = locate(claude, project);
    if (found) return realpathSync(found);
  }
  throw new Refused(
    "exit",
    `The Claude CLI, ${claude}, is missing or not executable. Correct \`claude\` in runleash.yaml, or remove it to use the copy installed with runleash.`,
  );
}

/** The wrapper package's own `claude` is a stub unless its install script ran; the platform's never is. */
export function bundledClaude(): string {
  const platform = `${PACKAGE}-${process.platform}-${process.arch}`;
  for (const name of [platform, `${platform}-musl`]) {
    try {
      const wrapper = createRequire(import.meta.url).resolve(`${PACKAGE}/package.json`);
      return join(dirname(createRequire(wrapper).resolve(`${name}/package.json`)), "claude");
    } catch {
      // npm installs only the one that fits this machine's C library.
    }
  }
  throw new Refused(
    "exit",
    `The package ${platform} is not installed. Install runleash again without --omit=optional, or set \`claude\` in runleash.yaml.`,
  );
}

function locate(claude: string, { root, secrets }: Project): string | undefined {
  const { HOME = "", PATH } = baseEnvironment(secrets.environment);
  if (!claude.includes("/")) return findOnPath(claude, PATH);
  return [resolve(root, claude.replace(/^~(?=\/)/, HOME))].find(isExecutable);
}
