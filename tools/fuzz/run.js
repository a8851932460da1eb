// npm run fuzz [SECONDS] [SEED]: feeds each parser damaged samples. It must answer or refuse in time, within the heap's cap.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { importSource } from "../../bench/support/source.js";
import { seeded } from "../../test/support/figure-reports.js";

const LONGEST_MS = 2000;
const LARGEST_INPUT = 200_000;

const [seconds = 30, seed = 1] = process.argv.slice(2).map(Number);
const { PARSERS, isRefusal } = await importSource("../tools/fuzz/parsers.ts");

/** Only a script can be given a timeout. */
const context = createContext();

/** Long repeats are what shows a parser that takes more than linear time. */
function damage(text, samples, { next, pick, logUniform }) {
  const at = Math.floor(next() * text.length);
  const span = (from, start) => from.slice(start, start + logUniform(1, 200));
  const [cut, other] = [span(text, at), pick(samples)];
  const instead = pick([
    () => "",
    () => String.fromCharCode(next() * 256),
    () => span(other, next() * other.length),
    () => cut.repeat(logUniform(2, LARGEST_INPUT / (cut.length + 1))),
  ])();
  return (text.slice(0, at) + instead + text.slice(at + cut.length)).slice(0, LARGEST_INPUT);
}

for (const [name, { samples, parse }] of Object.entries(PARSERS)) {
  const random = seeded(seed);
  let [inputs, slowest] = [0, 0];
  for (const end = performance.now() + seconds * 1000; performance.now() < end; inputs++) {
    let input = random.pick(samples);
    do input = damage(input, samples, random);
    while (random.next() < 0.5);
    const began = performance.now();
    try {
      runInContext("attempt()", Object.assign(context, { attempt: () => parse(input) }), {
        timeout: LONGEST_MS,
      });
    } catch (error) {
      if (!isRefusal(error)) {
        const file = join(tmpdir(), `runleash-fuzz-${name.replace(/\W+/g, "-")}-${seed}-${inputs}`);
        writeFileSync(file, input, "latin1");
        console.error(`${name} failed on ${file}:`, error);
        process.exitCode = 1;
        break;
      }
    }
    slowest = Math.max(slowest, performance.now() - began);
  }
  console.log(`${name}: ${inputs} inputs, the slowest in ${Math.round(slowest)} ms`);
}
