import { rmSync } from "node:fs";
import { command, FLAT, growth, LINEAR, start } from "../support/growth.js";
import { runId, sampleProject } from "../support/sample.js";
import { timed } from "../support/timing.js";

export function measure() {
  const setUp = async (size) => ({ ...(await sampleProject(size)), run: runId(50) });
  const backUp = (project) =>
    timed(() => project.runleash("backup", "copy.db")).finally(() => rmSync(project.path("copy.db")));
  return growth({ of: "stored runs", usual: 10_000, setUp }, [
    command("status", FLAT),
    command("runs", FLAT),
    command("show RUN", FLAT),
    command("journal --run RUN", FLAT),
    command("journal", LINEAR),
    command("run nightly-audit --rehearse", FLAT),
    command("approve --job ads-weekly", FLAT),
    start(FLAT),
    ["`backup`", LINEAR, backUp],
  ]);
}
