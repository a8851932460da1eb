import type { Run } from "../store/runs.ts";
import type { Held } from "./holds.ts";

/** Where a waiting run may start, as one process sees it. */
export type Route =
  | { to: "here" }
  /** Every node may, so the engine chooses. */
  | { to: "any" }
  /** Only other nodes may, and they alone judge whether it is held. */
  | { to: "elsewhere"; why: string }
  | { to: "nowhere"; held: Held };

/** What admission needs to know of the other machines. */
export interface Placement {
  /** This process's node. */
  node: string;
  route(run: Run): Promise<Route>;
  /** How many more runs all nodes together have workers for. */
  room(running: Run[]): number;
}

export const ONE_MACHINE: Placement = {
  node: "",
  route: async () => ({ to: "here" }),
  room: () => Number.POSITIVE_INFINITY,
};
