import { initProject, listTemplates } from "../../operations/init.ts";
import { type Options, print, printTable, styled } from "../output.ts";

export async function init({ directory }: Options, wanted: string[]): Promise<void> {
  const { created, kept, jobs } = initProject(directory, wanted);
  for (const file of created) print(styled("green", "created "), file);
  for (const file of kept) print(styled("dim", "kept    "), file);
  print("\nNothing runs, and nothing is spent, until you start it:");
  printTable(
    [
      ["runleash check", "see what each job would do, and what it lacks"],
      [`runleash run ${jobs[0]} --rehearse`, "try it with a scripted model, at no cost"],
      ["runleash start", "run the daemon"],
    ],
    "  ",
  );
  if (wanted.length > 0) return;
  print("\nMore examples, to add with `runleash init NAME`:");
  printTable(
    listTemplates().flatMap(({ name, summary }) => (jobs.includes(name) ? [] : [[name, summary]])),
    "  ",
  );
}
