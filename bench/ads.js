// Time and memory of `runleash ads facts` on large exports. Run with: npm run build && node bench/ads.js
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaNode } from "execa";
import { DIALECTS, delivery, expectedTotals, WEEK_OF } from "../test/ads/generate.js";

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const file = join(mkdtempSync(join(tmpdir(), "runleash-bench-")), "export.csv");

async function measure(dialect, campaigns) {
  const rows = delivery(campaigns);
  writeFileSync(file, DIALECTS[dialect](rows));
  const { stdout, stderr, durationMs } = await execaNode(
    "dist/main.js",
    ["ads", "facts", file, "--week-of", WEEK_OF, "--json"],
    { nodeOptions: ["--import", REPORT_USAGE] },
  );
  if (JSON.parse(stdout).total.current.spend !== expectedTotals(rows).current.spend) {
    throw new Error(`${dialect}: the total is wrong`);
  }
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  return { rows: rows.length, durationMs, cpu: (userCPUTime + systemCPUTime) / 1e6, maxRSS };
}

const results = {};
for (const dialect of Object.keys(DIALECTS)) {
  const small = await measure(dialect, 1429);
  const large = await measure(dialect, 14_286);
  results[dialect] = {
    rows: large.rows,
    "file MB": Math.round(statSync(file).size / 1e6),
    seconds: Number((large.durationMs / 1000).toFixed(1)),
    "CPU seconds": Number(large.cpu.toFixed(1)),
    "peak MB": Math.round((large.maxRSS * 1024) / 1e6),
    "CPU against a tenth of the rows": Number((large.cpu / small.cpu).toFixed(1)),
  };
}
console.table(results);
rmSync(join(file, ".."), { recursive: true });
