import type { Db } from "./db.ts";
import { fact } from "./facts.ts";

export interface Pauses {
  all: boolean;
  jobs: string[];
}

export const pauses = fact<Pauses>("pauses");

export async function readPauses(db: Db): Promise<Pauses> {
  return (await pauses.read(db)) ?? { all: false, jobs: [] };
}

export function isPaused({ all, jobs }: Pauses, job: string): boolean {
  return all || jobs.includes(job);
}
