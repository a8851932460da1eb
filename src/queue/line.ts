import type { Db } from "../store/db.ts";
import { newestSeq } from "../store/lanes.ts";
import type { Run } from "../store/runs.ts";
import { SECOND } from "../time.ts";

const LONG = 100;
const TRUSTED_FOR = SECOND;

/**
 * The items of a large batch that lacked only a worker when admission last looked at every lane.
 * Looking at every lane for each worker that comes free would make a batch take the square of its size.
 */
export class Line {
  private ids: string[] = [];
  private formedAt = 0;
  private newest = 0;

  /** Where several jobs want a worker, whose turn it is changes with each start, so no line is kept. */
  async form(db: Db, runs: Run[], now: number): Promise<void> {
    const isOneBatch = runs.length >= LONG && runs.every(({ job }) => job === runs[0]?.job);
    this.ids = isOneBatch ? runs.map(({ id }) => id) : [];
    this.formedAt = now;
    if (isOneBatch) this.newest = await newestSeq(db);
  }

  /** None once the line is stale, or another run has come. */
  async take(db: Db, count: number, now: number): Promise<string[]> {
    if (this.ids.length === 0 || Math.abs(now - this.formedAt) >= TRUSTED_FOR) return [];
    return (await newestSeq(db)) === this.newest ? this.ids.splice(0, count) : [];
  }
}
