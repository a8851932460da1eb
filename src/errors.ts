/** The person asked for something wrong, or a file of theirs is wrong. The CLI exits 2. */
export class UsageError extends Error {}

/** The request was fine, but cannot be carried out now. The CLI exits 1. */
export class Refusal extends Error {}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EEXIST: "it already exists",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** For a file that the person named on the command line. */
export function badFile(label: string, error: unknown): UsageError {
  return new UsageError(`${label}: ${FILE_ERRORS[codeOf(error) ?? ""] ?? messageOf(error)}`, {
    cause: error,
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as ENOENT or SQLITE_BUSY. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
