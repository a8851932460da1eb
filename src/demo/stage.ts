import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { type Document, parseDocument, stringify } from "yaml";
import { loadProject } from "../config/project.ts";
import { Services } from "../daemon/services.ts";
import { type Daemon, startDaemon } from "../daemon.ts";
import { Refusal } from "../errors.ts";
import { initProject } from "../operations/init.ts";
import { startRehearsalModel } from "../operations/run-now.ts";
import { describeRun, findRuns, type RunDetails } from "../operations/runs.ts";
import type { ScriptedModel } from "../rehearsal/model.ts";
import type { Service } from "../runtime.ts";
import { MINUTE } from "../time.ts";

/** The real daemon on a scratch project, with a scripted model and a receiver of alerts, all on loopback. */
export interface Stage extends Service {
  folder: string;
  daemon: Daemon;
  model: ScriptedModel;
  /** What `.env` holds, and the model must never see. */
  secret: string;
  write(file: string, content: string | object): void;
  /** Waits until this many of the job's runs have ended, and gives them, oldest first. */
  runsOf(job: string, count: number): Promise<RunDetails[]>;
  firstAlert: Promise<unknown>;
}

export async function setStage(): Promise<Stage> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "runleash-demo-")));
  const write: Stage["write"] = (file, content) =>
    writeFileSync(join(folder, file), typeof content === "string" ? content : stringify(content));
  const troubles: string[] = [];
  const log = {
    info: () => undefined,
    warn: () => undefined,
    error: (message: string) => troubles.push(message),
  };
  const services = new Services(log);
  try {
    const model = services.add(await startRehearsalModel());
    const receiver = services.add(await startAlertReceiver());
    const secret = randomBytes(16).toString("hex");
    initProject(folder, ["inbox-summary", "issue-triage", "ads-weekly"]);
    write(".env", `GITHUB_WEBHOOK_SECRET=${secret}\n`);
    write("runleash.yaml", {
      listen: "127.0.0.1:0",
      dashboard: false,
      channels: { ops: { type: "http", url: receiver.url } },
    });
    keepOnThisMachine(folder);
    // An empty environment: the demo cannot reach any credential of the user's.
    const daemon = services.add(await startDaemon(loadProject(folder, {}), log, { rehearsalUrl: model.url }));
    const runsOf = (job: string, count: number) =>
      waitForRuns(daemon, job, count).catch(() => {
        throw new Refusal(
          [`The demo gave up waiting for ${job}. Its project is in ${folder}.`, ...troubles].join("\n"),
        );
      });
    return {
      folder,
      daemon,
      model,
      secret,
      write,
      runsOf,
      firstAlert: receiver.first,
      stop: () => services.stop(),
    };
  } catch (error) {
    await services.stop();
    throw error;
  }
}

/** The examples would post to GitHub and email clients; here they only write files. */
function keepOnThisMachine(folder: string): void {
  const edit = (name: string, change: (job: Document) => void) => {
    const path = join(folder, "jobs", `${name}.yaml`);
    const job = parseDocument(readFileSync(path, "utf8"));
    change(job);
    writeFileSync(path, job.toString());
  };
  edit("inbox-summary", (job) => job.setIn(["on", "watch"], { paths: "inbox/*.md", debounce: "300ms" }));
  edit("issue-triage", (job) => job.set("deliver", [{ file: "reports/triage.json" }]));
  edit("ads-weekly", (job) => {
    job.delete("on");
    job.delete("approve");
    job.set("deliver", [
      { file: "reports/{{item.name}}.md" },
      { file: "reports/{{item.name}}.html", from: "report.html" },
    ]);
  });
}

async function startAlertReceiver(): Promise<Service & { url: string; first: Promise<unknown> }> {
  const alerts = new EventEmitter();
  const server = createServer(async (request, response) => {
    alerts.emit("alert", await json(request).catch(() => undefined));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/alerts`,
    first: once(alerts, "alert").then(([alert]) => alert),
    async stop() {
      server.close().closeAllConnections();
    },
  };
}

async function waitForRuns(
  { runtime: { db, nudges } }: Daemon,
  job: string,
  count: number,
): Promise<RunDetails[]> {
  const signal = AbortSignal.timeout(2 * MINUTE);
  for (;;) {
    const settled = once(nudges, "settled", { signal });
    settled.catch(() => undefined);
    const ended = (await findRuns(db, { job, limit: 100 }))
      .filter(({ finished_at }) => finished_at)
      .reverse();
    if (ended.length >= count) return Promise.all(ended.map(({ id }) => describeRun(db, id)));
    await settled;
  }
}
