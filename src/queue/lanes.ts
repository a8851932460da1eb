import { type LaneHead, updateLane } from "../store/lanes.ts";
import type { Run } from "../store/runs.ts";
import { type Conditions, findHold, type Held } from "./holds.ts";
import type { Route } from "./placement.ts";

/** Each job's first lane comes before any job's second, so that one flooded job starves no other. */
export function inFairOrder(
  heads: LaneHead[],
  running: Run[],
  lastStarts: Map<string, number>,
  handed?: ReadonlySet<string>,
): LaneHead[] {
  const workers = new Map<string, number>();
  const takeWorker = ({ job }: Run) => workers.set(job, (workers.get(job) ?? 0) + 1).get(job) ?? 0;
  running.forEach(takeWorker);
  // A run that was handed over had its turn when it was offered.
  const turnOf = (run: Run) => (handed?.has(run.id) ? 0 : takeWorker(run));
  return heads
    .toSorted((a, b) => a.seq - b.seq)
    .map((run) => ({ run, turn: turnOf(run), lastStart: lastStarts.get(run.job) ?? 0 }))
    .sort((a, b) => a.turn - b.turn || a.lastStart - b.lastStart)
    .map(({ run }) => run);
}

interface Judgement {
  /** The hold that the lane is marked with. */
  standing: Held | undefined;
  /** Set if its head cannot start here. */
  why: string | undefined;
}

/** Only a node that could run a lane's head judges it, so nodes whose files differ never contradict each other. */
export async function judgeLane(head: LaneHead, route: Route, conditions: Conditions): Promise<Judgement> {
  if (route.to === "elsewhere") return { standing: holdOn(head), why: route.why };
  const held = route.to === "nowhere" ? route.held : await findHold(head, conditions);
  return { standing: await markLane(head, held, conditions), why: held?.message };
}

/** Gives the whole lane its head's state, and returns the hold that then stands. */
async function markLane(
  head: LaneHead,
  held: Held | undefined,
  { db, now }: Conditions,
): Promise<Held | undefined> {
  if (held) {
    const changes = { status: "held" as const, ...held };
    if (head.message !== held.message) await updateLane(db, head, "held", changes);
    if (head.has_queued) await updateLane(db, head, "queued", changes);
    return held;
  }
  // A rate lets a backlog through a run at a time: that is one long hold, not a new one for each run.
  if (head.hold === "rate") return holdOn(head);
  if (head.status !== "held") return undefined;
  // The wait for a worker, which may become overdue, counts from here.
  const released = head.hold === "reserved" ? {} : { not_before: Math.max(head.not_before, now) };
  await updateLane(db, head, "held", { ...released, status: "queued", hold: null, message: null });
  return undefined;
}

function holdOn({ hold, message }: Run): Held | undefined {
  return hold ? { hold, message: message ?? "" } : undefined;
}
