import { EventEmitter } from "node:events";
import { startHeartbeat } from "./alerts/heartbeat.ts";
import { startAlerts } from "./alerts/service.ts";
import type { Project } from "./config/project.ts";
import { healthCheck, needsRestart } from "./daemon/health.ts";
import { countJobs, reportProject, startReloader } from "./daemon/reload.ts";
import { applyRetention } from "./daemon/retention.ts";
import { Services } from "./daemon/services.ts";
import { Triggers } from "./daemon/triggers.ts";
import { startDashboard } from "./dashboard/server.ts";
import { startLoop } from "./loop.ts";
import { loneMember } from "./queue/member.ts";
import { reportStuckRuns } from "./queue/stuck.ts";
import { startWorker } from "./queue/worker.ts";
import { executeRun } from "./run/execute.ts";
import type { Log, Runtime, Service } from "./runtime.ts";
import { keepAlertCredentials } from "./service/kept-credentials.ts";
import { startNotifier } from "./service/notify.ts";
import { databaseUrl, makeStateFolder, openStore } from "./store/open.ts";
import { takeDaemonLock } from "./store/presence.ts";
import { HOUR, MINUTE } from "./time.ts";

export interface Daemon extends Service {
  runtime: Runtime;
  webhookUrl: string | undefined;
  reload(): Promise<void>;
  /** Cuts a stop's wait for running runs short. */
  interrupt(): void;
  /** What is wrong, if anything. */
  health(): Promise<string | undefined>;
}

export interface DaemonOptions {
  /** For `demo`: every run is a rehearsal against this scripted model. */
  rehearsalUrl?: string;
}

/** Resolves once every trigger is live. */
export async function startDaemon(project: Project, log: Log, options: DaemonOptions = {}): Promise<Daemon> {
  const services = new Services(log);
  try {
    return await wire(project, log, options, services);
  } catch (error) {
    await services.stop();
    throw error;
  }
}

async function wire(project: Project, log: Log, options: DaemonOptions, services: Services): Promise<Daemon> {
  keepAlertCredentials(project);
  makeStateFolder(project.stateFolder);
  // First, since opening the store may migrate it, and an older daemon may be using it.
  services.add(takeDaemonLock(project.stateFolder));
  const db = await openStore(project);
  services.add({ stop: () => db.destroy() });
  const runtime: Runtime = { project, db, log, nudges: new EventEmitter() };
  const url = databaseUrl(project);
  const node = url ? await (await import("./cluster/node.ts")).startNode(runtime, url, services) : undefined;
  const member = node?.member ?? services.add(loneMember(runtime));
  await reportProject(db, project);
  services.add(await startAlerts(runtime));
  const worker = services.add(
    startWorker(runtime, member, (runtime, run, signal) => executeRun(runtime, run, signal, options), {
      demo: options.rehearsalUrl !== undefined,
      engine: node?.engine,
    }),
  );
  const health = healthCheck(db, { queue: worker.lastPass, scheduler: () => triggers.lastTick() });
  const triggers: Triggers = services.add(new Triggers(runtime, health));
  await triggers.start();
  services.add(startHeartbeat(runtime, health));
  services.add(await startDashboard(runtime, health));
  services.add(startLoop("retention", HOUR, log, () => applyRetention(db, runtime.project)));
  services.add(
    startLoop("overdue runs", MINUTE, log, async () => {
      if (!node || node.leads()) await reportStuckRuns(db, runtime.project);
    }),
  );

  const reloader = services.add(
    startReloader(runtime, async () => {
      await node?.publish();
      await triggers.start();
    }),
  );
  services.add(await startNotifier(runtime, { health, needsRestart }));

  log.info(
    `ready: ${countJobs(project)}${triggers.webhookUrl ? `, webhooks at ${triggers.webhookUrl}/hooks/JOB` : ""}`,
  );
  return {
    runtime,
    health,
    webhookUrl: triggers.webhookUrl,
    interrupt: worker.interrupt,
    stop: () => services.stop(),
    reload: reloader.reload,
  };
}
