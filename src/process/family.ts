import { type LiveProcess, listProcesses } from "./process-table.ts";

/**
 * The processes that descend from one start. No single sign finds them all: the mark in the environment
 * outlasts setsid and orphaning, while parent and session outlast a cleared environment.
 */
export class Family {
  /** Birth by process id, of every member seen so far. */
  private readonly known = new Map<number, number>();

  constructor(
    private readonly mark: string,
    private readonly bornSince = 0,
  ) {}

  /** The members alive now. Give `session` only while its id cannot have passed to a stranger. */
  async census(session?: number): Promise<number[]> {
    const everyone = await listProcesses();
    const ownSession = everyone.find(({ pid }) => pid === process.pid)?.session;
    const candidates = everyone.filter(({ pid, born }) => pid !== process.pid && born >= this.bornSince);
    const members = new Set<LiveProcess>();
    for (const one of candidates) {
      const isKnown = one.session === session || this.known.get(one.pid) === one.born;
      if (isKnown || (await one.carries(this.mark))) members.add(one);
    }
    for (const member of members) {
      this.known.set(member.pid, member.born);
      const hasOtherLeader = everyone.some(({ pid }) => pid === member.session && pid !== member.pid);
      // A session that someone else leads is claimed when its leader turns out to be a member.
      const ownsSession = member.session > 0 && member.session !== ownSession && !hasOtherLeader;
      for (const one of candidates) {
        if (one.parent === member.pid || (ownsSession && one.session === member.session)) members.add(one);
      }
    }
    return [...members].map(({ pid }) => pid);
  }
}
