import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { ProjectBase } from "../config/project-base.ts";

export function nodeFile({ stateFolder }: ProjectBase): string {
  return join(stateFolder, "node");
}

/** A node is its state folder, since host names repeat and change. Empty on one machine. */
export function nodeOf(project: ProjectBase): string {
  if (!project.settings.database) return "";
  const file = nodeFile(project);
  if (!existsSync(file)) christen(file);
  return readFileSync(file, "utf8").trim();
}

function christen(file: string): void {
  const name = `${hostname().split(".")[0]}-${randomBytes(3).toString("hex")}`;
  const draft = `${file}.${name}`;
  writeFileSync(draft, `${name}\n`, { flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    // Of two processes that do this at once, the first wins.
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
