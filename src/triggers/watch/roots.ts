import { statfsSync } from "node:fs";
import { realPathOf, statsOf } from "./disk.ts";
import type { Tree } from "./tree.ts";

/** Linux's numbers for NFS, SMB, CIFS, SMB2, FUSE, 9p and Ceph, where other machines' writes raise no event. */
const NETWORK_DISKS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x00c36400];

/** The state of the folders that a job's patterns start from. */
export class Roots {
  /** Links, each with its target. */
  readonly links = new Map<string, string>();
  readonly missingSince = new Map<string, number>();
  private identities = "";

  constructor(private readonly tree: Tree) {}

  /** Says whether a folder came, went or was replaced, as by a mount or by a move of its parent. */
  survey(): boolean {
    const { named, roots } = this.tree.selection;
    const identities = [...new Set([...named, ...roots])].map((path) =>
      this.tree.attempt(path, () => this.identify(path, named.includes(path))),
    );
    const before = this.identities;
    this.identities = identities.join();
    return this.identities !== before;
  }

  get watchable(): string[] {
    return this.tree.selection.roots.filter((root) => !this.links.has(root));
  }

  get areOnNetwork(): boolean {
    const typeOf = (root: string) =>
      this.tree.attempt(root, () => statsOf(root) && statfsSync(root).type >>> 0);
    return this.watchable.some((root) => NETWORK_DISKS.includes(typeOf(root) ?? 0));
  }

  missingFor(duration: number): string[] {
    return [...this.missingSince].filter(([, since]) => Date.now() - since >= duration).map(([path]) => path);
  }

  private identify(path: string, isNamed: boolean): string | undefined {
    const real = realPathOf(path);
    if (real && real !== path) this.links.set(path, real);
    else this.links.delete(path);
    if (real || !isNamed) this.missingSince.delete(path);
    else this.missingSince.set(path, this.missingSince.get(path) ?? Date.now());
    const stats = real ? statsOf(real) : undefined;
    return stats?.isDirectory() ? `${real} ${stats.dev} ${stats.ino}` : real;
  }
}
