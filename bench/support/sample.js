// An agency with four jobs and a made-up month of history. No run starts, and no model is called.
import { makeProject } from "./project.js";
import { WEBHOOK } from "./webhooks.js";

const DAY = 86_400_000;
const CLIENTS = ["acme", "birch", "cobalt", "dune"];

const JOBS = {
  "ads-weekly": { on: { cron: "0 7 * * 1" }, for_each: "clients.yaml", approve: true },
  "inbox-summary": { on: { watch: "inbox/*.md" } },
  "nightly-audit": { on: { cron: "0 3 * * *" } },
  triage: { on: { webhook: WEBHOOK } },
};

const KINDS = [
  { job: "triage", trigger: "webhook", summary: "issues: opened", usd: 0.9 },
  { job: "inbox-summary", trigger: "watch", summary: "inbox/notes.md", usd: 0.5 },
  { job: "ads-weekly", trigger: "cron", summary: "Monday 07:00", usd: 1.1 },
  { job: "nightly-audit", trigger: "cron", summary: "03:00", usd: 0.3 },
];

const PLAIN = { depth: 0, mode: "real", fingerprint: "" };

/** Evenly spread between 0 and 1, and the same each time. */
const scatter = (index) => ((index + 1) * Math.SQRT2 * 1000) % 1;

export const runId = (index) => `sample${String(index).padStart(8, "0")}`;

function insertHistory(db, runs) {
  const insert = (table, row) => {
    const columns = Object.keys(row);
    db.prepare(`insert into ${table} (${columns}) values (${columns.map((name) => `@${name}`)})`).run(row);
  };
  const dateOf = (at) => new Date(at).toISOString().slice(0, 10);
  for (let index = 0; index < runs; index++) {
    const { usd, ...kind } = KINDS[index % KINDS.length];
    const id = runId(index);
    const item = kind.job === "ads-weekly" ? CLIENTS[(index >> 2) % CLIENTS.length] : "";
    const at = Math.round(Date.now() - 600_000 - ((runs - 1 - index) / runs) * 28 * DAY);
    const isSkipped = kind.job === "nightly-audit" && scatter(index) > 0.4;
    const ending =
      item && index >= runs - 8
        ? { status: "awaiting_approval", finished_at: null }
        : scatter(index) < 0.05 && index < runs - 12
          ? { status: "failed", reason: "max_turns", message: "It used all 12 turns. Raise `limits.turns`." }
          : { status: isSkipped ? "skipped" : "succeeded" };
    const effort = { cost: Math.round(usd * 3e5 * scatter(index * 7)), turns: 2 + (index % 5) };
    const times = { date: dateOf(at), created_at: at, started_at: at + 40, finished_at: at + 21_000 };
    insert("runs", { ...kind, ...times, ...effort, ...ending, ...PLAIN, id, item, event: id });
    insert("files", { owner: id, kind: "result", name: "result.md", content: Buffer.from("All is well.") });
    insert("tool_calls", {
      at: at + 3000,
      run: id,
      job: kind.job,
      item,
      tool: "Read",
      outcome: "ok",
      rehearsal: 0,
    });
  }
  for (let index = 0; index < 30 * KINDS.length; index++) {
    const { job, usd } = KINDS[index % KINDS.length];
    const at = Date.now() - (index >> 2) * DAY;
    if (job === "ads-weekly" && new Date(at).getUTCDay() !== 1) continue;
    const cost = Math.round(usd * 1e6 * (job === "ads-weekly" ? 2 : 0.4 + 1.2 * scatter(index * index)));
    insert("spend", { day: dateOf(at), job, item: "", cost });
  }
}

export async function addHistory(project, runs) {
  await project.runleash("runs"); // It makes the store.
  project.inStore((db) => db.transaction(insertHistory)(db, runs));
}

export async function sampleProject(runs) {
  const project = makeProject({
    name: "agency",
    settings: { budget: { day: 6, month: 120 } },
    jobs: JOBS,
    files: { "clients.yaml": [...CLIENTS, "elm"] },
  });
  await addHistory(project, runs);
  return project;
}
