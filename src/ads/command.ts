import type { Command } from "commander";
import * as parse from "./options.ts";

const actions = () => import("./actions.ts");

export function registerAds(program: Command): void {
  const ads = program.command("ads").description("compute, check and render a weekly ads report");
  // Its paths are relative to the project, as a job's are.
  ads.hook("preAction", () => process.chdir(program.opts().directory));

  withSources(ads.command("facts"))
    .description("print the figures of the last full week against the week before")
    .option("--json", "print every figure as JSON")
    .action(async (files, options) => (await actions()).facts(files, parse.given(options)));

  withSources(ads.command("digest"))
    .description("print the model's short view of the figures, and save them all (a job's prepare step)")
    .requiredOption("--save <file>", "where to save the figures")
    .action(async (files, options) => (await actions()).digest(files, parse.given(options)));

  withCommentary(ads.command("check"))
    .description("fail a commentary that holds a bare figure or an unknown name (a job's expect.run)")
    .action(async (facts, commentary) => (await actions()).check(facts, commentary));

  withLanguage(withCommentary(ads.command("render")))
    .description("print the report as Markdown, and write it as a page (a job's render step)")
    .option("--html <file>", "where to write the page")
    .option("--client <name>", "the client's name")
    .option("--agency <name>", "the agency's name")
    .option("--color <hex>", "the agency's colour", parse.color)
    .action(async (facts, commentary, options) =>
      (await actions()).render(facts, commentary, parse.given(options)),
    );
}

function withLanguage(command: Command): Command {
  return command.option("--language <code>", "en (the default) or fr", parse.language);
}

function withSources(command: Command): Command {
  return withLanguage(command)
    .argument("[files...]", "CSV exports of Meta Ads Manager or Google Ads, or folders of them")
    .option("--week-of <date>", "report on the last full week before this day (default: today)", parse.day)
    .option("--timezone <zone>", "the exports' time zone (default: this machine's)")
    .option("--currency <code>", "the currency of exports that do not name theirs", parse.currency)
    .option("--conversion <name>", "what counts on Meta: purchase, lead, a column or an action type")
    .option("--meta-account <ids>", "read these accounts from Meta's API, with META_TOKEN", parse.accounts)
    .option("--meta-url <url>", "the address of Meta's API, with its version", parse.apiUrl);
}

function withCommentary(command: Command): Command {
  return command
    .argument("<facts>", "the figures that `ads digest` saved")
    .argument("<commentary>", "the model's answer, as JSON");
}
