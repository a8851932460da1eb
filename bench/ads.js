// Time and memory of `runleash ads facts` on large exports, in each dialect.
import { writeFileSync } from "node:fs";
import { DIALECTS, delivery, expectedTotals, WEEK_OF } from "../test/ads/generate.js";
import { BINARY, makeProject } from "./support/project.js";
import { alone, atMost, beside } from "./support/rows.js";

const REPORT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

export async function measure() {
  const project = makeProject();
  const [large, small] = [delivery(14_286), delivery(1429)];
  const results = [];
  for (const write of Object.values(DIALECTS)) {
    results.push({ ...(await read(project, write, large)), tenth: await read(project, write, small) });
  }
  const worst = (key) => results.toSorted((a, b) => b[key] - a[key])[0];
  const { ms, tenth } = worst("ms");
  const dialects = `the worst of ${results.length} dialects`;
  return [
    beside(`\`ads facts\`, 200,000 rows against 20,000, ${dialects}, ms`, [ms, tenth.ms], atMost(12)),
    alone("The same 200,000 rows, ms", ms, atMost(5000)),
    alone("The same 200,000 rows, peak MB", worst("megabytes").megabytes, atMost(300)),
  ];
}

async function read(project, write, rows) {
  writeFileSync(project.path("export.csv"), write(rows));
  const command = [BINARY, "ads", "facts", "export.csv", "--week-of", WEEK_OF, "--json"];
  const { stdout, stderr, durationMs } = await project.exec(process.execPath, [
    "--import",
    REPORT_PEAK,
    ...command,
  ]);
  if (JSON.parse(stdout).total.current.spend !== expectedTotals(rows).current.spend) {
    throw new Error("The total is wrong.");
  }
  return { ms: durationMs, megabytes: (Number(stderr) * 1024) / 1e6 };
}
