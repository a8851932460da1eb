// Prints the commits of the day before DATE, by this machine's clock. Exits 3 if there are none.
// Usage: node commits-before.mjs DATE REPOSITORY
import { spawnSync } from "node:child_process";

const NO_COMMITS = 3;
const LONGEST_LOG = 60_000;

const [date, repository] = process.argv.slice(2);
const end = new Date(`${date}T00:00`);
const start = new Date(end.getFullYear(), end.getMonth(), end.getDate() - 1);

const { status, stdout, error } = spawnSync(
  "git",
  [
    ...["-C", repository, "log", "--branches", "--remotes", "--no-merges", "--no-color"],
    `--since=${start.toISOString()}`,
    `--until=${new Date(end - 1000).toISOString()}`,
    ...["--format=%n%h %an: %s%n%b", "--stat=100", "--stat-count=20"],
  ],
  { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY, stdio: ["ignore", "pipe", "inherit"] },
);

if (status !== 0) {
  console.error(error?.message ?? "Name a git repository in the job's prepare step.");
  process.exit(1);
}
if (!stdout.trim()) process.exit(NO_COMMITS);

console.log(`Commits of ${start.toLocaleDateString("sv-SE")}, newest first:`);
console.log(stdout.slice(0, LONGEST_LOG));
if (stdout.length > LONGEST_LOG) console.log("The log was cut short here: the day had more commits.");
