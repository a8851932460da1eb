import * as z from "zod";
import { DAY, HOUR, MINUTE, SECOND } from "../time.ts";
import { suggest } from "./suggest.ts";

/** A map that refuses unknown keys and offers the nearest known one. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => `unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join("\n")
        : undefined,
  });
}

export function oneOrMany<Item extends z.ZodType>(item: Item) {
  return z.union([z.array(item), item.transform((one) => [one])]);
}

/** Lets `short` stand for the map `full` with only `key` set. */
export function withShortForm<Full extends z.ZodType>(full: Full, key: string, short: z.ZodType) {
  const expanded = short.transform((value): unknown => ({ [key]: value }));
  return z.union([expanded.pipe(full as z.ZodType<z.output<Full>>), full]);
}

export const text = z.string().min(1, "cannot be empty");

export const flag = z.union([z.boolean(), z.stringbool()]);

export const count = z.int().positive();

/** YAML reads `8080` and `true` as other types; where text is meant, they are text. */
export const scalar = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)]);

export const usd = z.number().min(0.0001, "must be a positive amount of dollars; there is no unlimited");

const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

function parseDuration(written: string): number {
  let total = 0;
  const rest = written
    .toLowerCase()
    .replace(/(\d+(?:\.\d+)?)\s*([a-z]+)/g, (_, amount: string, unit: string) => {
      total += Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
      return "";
    });
  return written.trim() === "" || rest.trim() !== "" ? Number.NaN : Math.round(total);
}

function durationBetween(least: number, most: number, range: string) {
  return scalar.transform((written, context) => {
    const ms = written === "0" ? 0 : parseDuration(written.slice(0, 100));
    if (ms >= least && ms <= most) return ms;
    const expected = Number.isNaN(ms)
      ? "a duration with its unit, such as 30s, 10m, 2h or 7d"
      : `a duration ${range}`;
    context.addIssue(`expected ${expected}, found "${written}"`);
    return z.NEVER;
  });
}

/** In milliseconds. Zero is allowed. */
export const period = durationBetween(0, 3650 * DAY, "of at most ten years");

/** In milliseconds, for a timer: Node's timers fire at once when set past 24 days. */
export const duration = durationBetween(1, 24 * DAY, "above zero and of at most 24d");

export const rate = z.string().transform((written, context) => {
  const [, starts, amount, unit] = /^(\d+)\s*(?:\/|per)\s*(\d*)\s*([a-z]+)$/i.exec(written.trim()) ?? [];
  const per = parseDuration(`${amount || 1}${unit}`);
  if (Number(starts) > 0 && per > 0) return { starts: Number(starts), per, written };
  context.addIssue(`expected a rate such as 6/h or 100/day, found "${written}"`);
  return z.NEVER;
});

export const address = scalar.transform((written, context) => {
  const [, host, port] = /^(?:(\[.+\]|[^:]*):)?(\d+)$/.exec(written) ?? [];
  if (Number(port) <= 65535)
    return { host: host?.replace(/^\[|\]$/g, "") || "127.0.0.1", port: Number(port) };
  context.addIssue(`expected HOST:PORT, such as 127.0.0.1:8787, found "${written}"`);
  return z.NEVER;
});

export type Address = z.output<typeof address>;

export type SecretRef = { env: string } | { file: string };

/** Text as written, or where to find it. Read it with `project.secrets.read`. */
export type Secret = string | SecretRef;

const secretRef = section({ env: text.optional(), file: text.optional() }).transform(
  ({ env, file }, context): SecretRef => {
    if (env && !file) return { env };
    if (file && !env) return { file };
    context.addIssue("a secret is either { env: NAME } or { file: PATH }");
    return z.NEVER;
  },
);

/** `$TOKEN` or `Bearer ${TOKEN}`, as other tools' files have it. Here it would be sent as it stands. */
const SHELL_VARIABLE = /^(\w+ )?\$\{?[A-Z_][A-Z\d_]*\}?$/;

export const secret = z
  .union([scalar, secretRef])
  .refine(
    (value) => typeof value !== "string" || !SHELL_VARIABLE.test(value),
    "variables are not expanded. Write { env: NAME }, and put the whole value in that variable.",
  );

export const environment = z.record(z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable name"), secret);

export const NAME_PATTERN = /^[A-Za-z0-9][\w-]{0,63}$/;

export const name = z.string().regex(NAME_PATTERN, "use up to 64 letters, digits, - and _");

/** A program's name, as against a whole command line. A path may have spaces. */
export function isOneProgram(written = ""): boolean {
  return !/^[\w.-]+\s/.test(written);
}

const NO_SHELL =
  "expected a list of arguments, such as [npm, test]: there is no shell to split a command line";

export const argumentList = z
  .array(scalar, NO_SHELL)
  .min(1, "needs a program to run")
  .refine(
    ([program]) => isOneProgram(program),
    "needs each argument as an entry of its own, as in [npm, test]: there is no shell to split a command line",
  );
