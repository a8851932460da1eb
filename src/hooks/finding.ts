import type { Complaint, KeyPath } from "../config/problems.ts";

/** An error keeps the file from being pinned or run; a warning is for the reader to weigh. */
export interface Finding extends Complaint {
  level: "error" | "warning";
}

export function error(path: KeyPath, message: string): Finding {
  return { level: "error", path, message };
}

export function warning(path: KeyPath, message: string): Finding {
  return { level: "warning", path, message };
}
