import { backUp } from "../../operations/backup.ts";
import { type Options, print } from "../output.ts";

export async function backup({ directory }: Options, file: string): Promise<void> {
  await backUp(directory, file);
  print(`Wrote ${file}. To restore it, stop the daemon and put it in an empty state folder as runleash.db.`);
}
