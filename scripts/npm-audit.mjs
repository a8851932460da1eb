// Usage: npm-audit.mjs FOLDER
// Prints the findings of `npm audit` and nothing else, so that the output changes only when they do.
import { spawnSync } from "node:child_process";

const folder = process.argv[2];
const audit = spawnSync("npm", ["audit", "--json", "--no-update-notifier", "--prefix", folder], {
  encoding: "utf8",
  maxBuffer: 2 ** 26,
});

// npm exits 1 both when it finds something and when it fails. Only the report tells the two apart.
const report = audit.stdout?.startsWith("{") ? JSON.parse(audit.stdout) : {};
if (!report.vulnerabilities) {
  const reason = report.message || report.error?.summary || audit.error?.message || audit.stderr;
  console.error(`npm audit failed in ${folder}: ${reason}`);
  process.exit(1);
}

const byText = (a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b), "en");

const findings = Object.values(report.vulnerabilities).map(
  ({ name, severity, isDirect, via, fixAvailable }) => ({
    name,
    severity,
    direct: isDirect,
    via: via
      .map((cause) => (cause.url ? { title: cause.title, url: cause.url, range: cause.range } : cause))
      .sort(byText),
    fix: fixAvailable,
  }),
);

console.log(JSON.stringify(findings.sort(byText), null, 2));
