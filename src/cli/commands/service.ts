import { loadProject } from "../../config/project.ts";
import { daemonLog } from "../../log.ts";
import { type ServiceOptions, setUpService } from "../../operations/service.ts";
import { type Options, print, printAside } from "../output.ts";

export async function service(options: Options & ServiceOptions & { reportExit?: boolean }): Promise<void> {
  if (options.reportExit) {
    const { reportExit } = await import("../../operations/report-exit.ts");
    return reportExit(options.directory, daemonLog());
  }
  const { unit, written, left } = await setUpService(loadProject(options.directory), options);
  if (options.install) for (const file of written) print(`Wrote ${file}`);
  else process.stdout.write(unit);
  printAside("\nLeft to do:");
  for (const [index, step] of left.entries()) printAside(`${index + 1}. ${step}`);
}
