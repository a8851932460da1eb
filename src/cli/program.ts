import { Command, InvalidArgumentError, Option } from "commander";
import { registerAds } from "../ads/command.ts";
import { STATUSES } from "../outcome.ts";
import { version } from "../package.ts";

const EXAMPLES = `
Examples:
  runleash demo                           see it work, with no key and at no cost
  runleash init && runleash check         make a project, and see what it would do
  runleash run inbox-summary --input notes.md --rehearse
  runleash start                          run the daemon

Exit codes: 0 done, 1 the run failed or could not start, 2 bad usage or configuration.`;

/** A command's code is loaded only when it is called. It gets the options, then the arguments. */
function lazily<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => Promise<void>>>,
  name: Name,
) {
  return async function (this: Command) {
    await Reflect.apply((await load())[name], undefined, [this.optsWithGlobals(), ...this.processedArgs]);
  };
}

function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above zero.");
}

function instant(text: string): number {
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return Date.parse(text);
  throw new InvalidArgumentError("Expected a date such as 2027-01-04.");
}

export function createProgram(): Command {
  const program = new Command("runleash")
    .description("Runs Claude Code unattended, on a leash.")
    .version(version)
    .option("-C, --directory <dir>", "the project folder", ".")
    .addHelpText("after", EXAMPLES)
    .exitOverride();
  const command = (usage: string, description: string) => program.command(usage).description(description);
  const report = (usage: string, description: string) =>
    command(usage, description).option("--json", "print JSON");
  const history = () => import("./commands/history.ts");
  const webhooks = () => import("./commands/webhooks.ts");
  const control = () => import("./commands/control.ts");

  program.commandsGroup("Set up:");
  command("demo", "rehearse all three triggers on a scratch project, with no key and at no cost").action(
    lazily(() => import("./commands/demo.ts"), "demo"),
  );
  command("init [examples...]", "make a project, or add example jobs to one").action(
    lazily(() => import("./commands/init.ts"), "init"),
  );
  report(
    "check [job]",
    "validate the project; show each job's next runs, rights and worst-case spend",
  ).action(lazily(() => import("./commands/check.ts"), "check"));
  report("vet <job>", "explain, lint and try a job's hooks, then pin them in runleash.lock").action(
    lazily(() => import("./commands/vet.ts"), "vet"),
  );
  command("service", "print the systemd unit for this project, and say what is left to do")
    .option("--install", "write the unit, and make the folders that it needs")
    .option("--user", "a user service, in place of a system service")
    .option("--name <name>", "call it runleash-NAME, for a second project on one machine")
    .addOption(new Option("--report-exit").hideHelp())
    .action(lazily(() => import("./commands/service.ts"), "service"));

  program.commandsGroup("Run:");
  command("start", "run the daemon; SIGHUP reloads, SIGTERM stops")
    .option("--json", "log JSON lines")
    .action(lazily(() => import("./commands/start.ts"), "start"));
  report("run <job>", "run a job now, with or without a daemon, and print its result")
    .option("--item <name>", "only this item of the job's for_each list")
    .option("--input <file>", "the run's input, in place of a webhook's body or a changed file; - for stdin")
    .option("--date <date>", "run as for a past slot, such as 2027-01-04")
    .option("--no-deliver", "ask the real model, but only print the result")
    .option("--rehearse", "use a scripted model: no key, no cost, nothing delivered")
    .addHelpText(
      "after",
      "\nExamples:\n  runleash run repo-digest --no-deliver\n  runleash run ads-weekly --item acme --date 2027-01-04 --rehearse",
    )
    .action(lazily(() => import("./commands/run.ts"), "run"));
  report("send <job> <file>", "sign a file as the job's webhook sender would, and post it to the daemon")
    .option("--event <type>", "the type of event, where a header names it; by default the job's first")
    .option("--url <url>", "where the daemon is reached, such as through your proxy; by default `listen`")
    .action(lazily(webhooks, "send"));

  program.commandsGroup("Look:");
  report("status", "show jobs, holds, spend and what needs attention").action(
    lazily(() => import("./commands/status.ts"), "status"),
  );
  report("runs [job]", "list runs, newest first")
    .option("--limit <n>", "how many", positiveInteger, 20)
    .option("--item <name>", "only this item's")
    .addOption(new Option("--status <status>", "only those with this status").choices(STATUSES))
    .action(lazily(history, "runs"));
  report("show <run>", "show one run")
    .option("--save <dir>", "write its inputs, transcript, result and rendered files to a folder")
    .action(lazily(history, "show"));
  report("deliveries [job]", "list the latest webhook requests, and why each did or did not start a run")
    .option("--limit <n>", "how many", positiveInteger, 20)
    .action(lazily(webhooks, "deliveries"));
  report("journal [job]", "print every tool call as a line of JSON, blocked ones included")
    .option("--run <run>", "only this run's")
    .option("--since <date>", "only from this date on", instant)
    .action(lazily(history, "journal"));
  report("dashboard", "print the link that signs you in to the running daemon's dashboard")
    .option("--new-token", "sign everyone out, and change the token of /metrics too")
    .action(lazily(() => import("./commands/dashboard.ts"), "dashboard"));

  program.commandsGroup("Control:");
  for (const [name, description, scope] of [
    ["approve", "deliver a result that awaits approval", "all that await approval"],
    ["reject", "discard a result that awaits approval", "all that await approval"],
    [
      "retry",
      "go on with a failed run from where it failed, or replay a good one's event",
      "all that failed since its last success",
    ],
    ["cancel", "stop a running run, or drop a waiting one", "all that have not ended"],
  ] as const) {
    report(`${name} [run]`, description)
      .option("--job <job>", `of this job's runs, ${scope}`)
      .action(lazily(control, name));
  }
  command("reload", "have the running daemon read the project's files again").action(
    lazily(control, "reload"),
  );
  command("pause [job]", "start no more runs, of one job or of all").action(lazily(control, "pause"));
  command("resume [job]", "lift a pause, and try a failing account again now").action(
    lazily(control, "resume"),
  );

  program.commandsGroup("Tools:");
  command("notify <channel>", "send a test message through a channel")
    .option("--to <address...>", "for email: who gets it, in place of the channel's own recipients")
    .action(lazily(() => import("./commands/notify.ts"), "notify"));
  command("backup <file>", "copy the store to a new file, even while the daemon runs").action(
    lazily(() => import("./commands/backup.ts"), "backup"),
  );
  const cluster = command("cluster", "look after several machines that share PostgreSQL");
  cluster
    .command("import")
    .description("copy this machine's SQLite state into the PostgreSQL database")
    .action(lazily(() => import("./commands/cluster.ts"), "copy"));
  cluster
    .command("forget <node>")
    .description("take a machine that is gone for good off the list")
    .action(lazily(() => import("./commands/cluster.ts"), "forget"));
  registerAds(program);
  return program.helpCommand(false);
}
