import { UsageError } from "../errors.ts";

/** The keys and indexes that lead to a value in a file. */
export type KeyPath = readonly PropertyKey[];

/** Something wrong with one value, before it is given a file and a line. */
export interface Complaint {
  path: KeyPath;
  message: string;
}

export interface Problem {
  file: string;
  line?: number;
  message: string;
}

export class ConfigError extends UsageError {
  constructor(readonly problems: Problem[]) {
    super(
      problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`).join("\n"),
    );
  }
}
