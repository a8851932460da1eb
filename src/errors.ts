/** The person asked for something wrong, or a file of theirs is wrong. The CLI exits 2. */
export class UsageError extends Error {}

/** The request was fine, but cannot be carried out now. The CLI exits 1. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
