import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../../errors.ts";
import { breathe, type Reading, readStill, realPathOf, stampOf, statsOf, unlessMissing } from "./disk.ts";
import { asPrefix, type Selection } from "./selection.ts";

/** A job's files as they were last seen on disk. */
export class Tree {
  /** The stamp of each file, by absolute path. */
  readonly stamps = new Map<string, string>();
  /** What could not be looked at, and why. */
  readonly unreachable = new Map<string, string>();
  /** Files whose content could not be read, and why. */
  readonly unreadable = new Map<string, string>();

  constructor(readonly selection: Selection) {}

  /** Looks at one file again. Says whether it differs from before. */
  look(file: string): boolean {
    const folder = dirname(file);
    const isReal = this.attempt(folder, () => realPathOf(folder) === folder);
    return isReal ? this.stamp(file) : isReal === false && this.stamps.delete(file);
  }

  /** Looks at everything again, and gives the files that differ from before. */
  async scan(): Promise<string[]> {
    const differing: string[] = [];
    const unseen = new Set(this.stamps.keys());
    const { roots, mayHold, includes } = this.selection;
    this.unreachable.clear();
    const folders = new Set(roots.filter((root) => mayHold(root) && this.isRealFolder(root)));
    for (const folder of folders) {
      const entries = this.attempt(folder, () =>
        unlessMissing(() => readdirSync(folder, { withFileTypes: true })),
      );
      const prefix = asPrefix(folder);
      await breathe();
      for (const entry of entries ?? []) {
        const path = prefix + entry.name;
        if (entry.isDirectory() && mayHold(path)) folders.add(path);
        if (!entry.isFile() || !includes(path)) continue;
        await breathe();
        unseen.delete(path);
        if (this.stamp(path)) differing.push(path);
        if (path.includes("\uFFFD") && !this.stamps.has(path))
          this.unreachable.set(path, "its name is not UTF-8");
      }
    }
    for (const file of unseen) if (this.look(file)) differing.push(file);
    return differing;
  }

  /** Whether the file was deleted. When its whole root is away, as an unmounted disk is, nobody can say. */
  isDeleted(file: string): boolean {
    const isAway = (folder: string) => file.startsWith(asPrefix(folder)) && !this.isRealFolder(folder);
    return !this.stamps.has(file) && !this.selection.named.some(isAway);
  }

  sizeOf(file: string): number {
    return this.attempt(file, () => statsOf(file)?.size) ?? 0;
  }

  /** As `readStill`, but a file that cannot be read is noted and gives nothing. */
  async read(file: string, keepUpTo?: number): Promise<Reading | undefined> {
    this.unreadable.delete(file);
    try {
      return await readStill(file, keepUpTo);
    } catch (error) {
      this.unreadable.set(file, codeOf(error) ?? messageOf(error));
      return undefined;
    }
  }

  /** What `look` gives; or nothing if it fails, which is then noted against `path`. */
  attempt<Result>(path: string, look: () => Result): Result | undefined {
    try {
      return look();
    } catch (error) {
      this.unreachable.set(path, codeOf(error) ?? messageOf(error));
      return undefined;
    }
  }

  private isRealFolder(folder: string): boolean {
    return this.attempt(folder, () => realPathOf(folder)) === folder;
  }

  private stamp(file: string): boolean {
    const before = this.stamps.get(file);
    this.attempt(file, () => {
      const stats = statsOf(file);
      if (stats?.isFile()) this.stamps.set(file, stampOf(stats));
      else this.stamps.delete(file);
    });
    return this.stamps.get(file) !== before;
  }
}
