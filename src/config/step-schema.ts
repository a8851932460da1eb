import * as z from "zod";
import {
  argumentList,
  duration,
  environment,
  flag,
  oneOrMany,
  section,
  text,
  withShortForm,
} from "./fields.ts";

const stepShape = {
  run: argumentList.describe("The program and its arguments. There is no shell."),
  env: environment.default({}),
  cwd: text.default(".").describe("Where it runs; by default the project folder."),
  timeout: duration.prefault("5m"),
};

const exitCodes = oneOrMany(z.int().min(0).max(255));

const commandStep = section(stepShape);

export const step = withShortForm(commandStep, "run", argumentList);

const prepareStep = withShortForm(
  section({
    ...stepShape,
    ok: exitCodes.default([]).describe("Exit codes besides 0 that let the run go on."),
    skip: exitCodes.default([]).describe("Exit codes that end the run as skipped, at no cost."),
    skip_unchanged: flag.default(false).describe("Skip when stdout is the same as for the last good run."),
  }),
  "run",
  argumentList,
);

const fileDelivery = section({
  file: text,
  from: text.optional().describe("A file in {{out}} to write, in place of the result's text."),
});

const channelDelivery = section({
  channel: text,
  to: oneOrMany(text).default([]),
  subject: text.optional(),
  attach: oneOrMany(text).default([]).describe("Files that render or prepare left in {{out}}."),
});

/** One step or several. A list of plain words is one step's arguments. */
function steps<Step extends z.ZodType>(one: Step) {
  return z.union([one.transform((only) => [only]), z.array(one)]);
}

export const prepareSteps = steps(prepareStep);

export const deliverySteps = steps(z.union([fileDelivery, channelDelivery, step]));

export type Step = z.output<typeof commandStep>;
export type PrepareStep = z.output<typeof prepareStep>;
export type FileDelivery = z.output<typeof fileDelivery>;
export type ChannelDelivery = z.output<typeof channelDelivery>;
export type DeliveryStep = z.output<typeof deliverySteps>[number];
