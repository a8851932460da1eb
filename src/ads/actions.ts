import { readFile, writeFile } from "node:fs/promises";
import { Refusal } from "../errors.ts";
import { decodeText } from "../text.ts";
import { digestOf } from "./commentary/digest.ts";
import { naming } from "./export/files.ts";
import type { Facts } from "./facts.ts";
import { gatherFacts, type SourceOptions } from "./gather.ts";
import type { Language } from "./options.ts";
import { markdownOf } from "./report/markdown.ts";
import { type Presentation, reportOf } from "./report/report.ts";

type Options = SourceOptions & { language?: Language };

export async function facts(files: string[], options: Options & { json?: boolean }): Promise<void> {
  const facts = await gatherFacts(files, options);
  console.log(options.json ? JSON.stringify(facts) : markdownOf(reportOf(facts, undefined, options)));
}

export async function digest(files: string[], options: Options & { save: string }): Promise<void> {
  const facts = await gatherFacts(files, options);
  await naming(options.save, () => writeFile(options.save, JSON.stringify(facts)));
  console.log(digestOf(facts, options.language ?? "en"));
}

export async function check(factsFile: string, commentaryFile: string): Promise<void> {
  await readChecked(factsFile, commentaryFile);
}

export async function render(
  factsFile: string,
  commentaryFile: string,
  options: Presentation & { html?: string },
): Promise<void> {
  const { facts, commentary } = await readChecked(factsFile, commentaryFile);
  const report = reportOf(facts, commentary, options);
  const { html } = options;
  if (html) {
    const { pageOf } = await import("./report/page.tsx");
    await naming(html, () => writeFile(html, pageOf(report)));
  }
  console.log(markdownOf(report));
}

/** Rendering checks too, so that a job without `expect.run` cannot send a figure of the model's. */
async function readChecked(factsFile: string, commentaryFile: string) {
  const { checkCommentary } = await import("./commentary/check.ts");
  const facts = (await readJson(factsFile)) as Facts | null;
  if (!facts?.total) throw new Refusal(`${factsFile} does not hold the figures that \`ads digest\` saves`);
  return { facts, commentary: checkCommentary(await readJson(commentaryFile), facts) };
}

function readJson(path: string): Promise<unknown> {
  return naming(path, async () => JSON.parse(decodeText(await readFile(path))));
}
