import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";

/** Even without session persistence, the CLI saves each large tool result in its own folder, for good. */
export async function removeLeftovers(env: Record<string, string>, session = ""): Promise<void> {
  if (!/^[\da-f-]{36}$/.test(session)) return;
  const projects = join(env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? "", ".claude"), "projects");
  for (const name of await readdir(projects).catch(() => [])) {
    // The second step is reached only where the session was, and succeeds only if nothing else is there.
    await rm(join(projects, name, session), { recursive: true })
      .then(() => rmdir(join(projects, name)))
      .catch(() => {});
  }
}
