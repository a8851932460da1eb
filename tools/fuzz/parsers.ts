// Each parser that runleash wrote itself: valid samples to start from, and a call that must return or refuse.
import { fortnightBefore } from "../../src/ads/calendar.ts";
import { exportTable, readExport } from "../../src/ads/export/read.ts";
import { factsOf } from "../../src/ads/facts.ts";
import { parseEvent } from "../../src/agent/events.ts";
import { Recorder } from "../../src/agent/recorder.ts";
import { ToolLog } from "../../src/agent/tool-log.ts";
import { cronSchema } from "../../src/config/cron-schema.ts";
import { jobSchema } from "../../src/config/job-schema.ts";
import { fill } from "../../src/config/placeholders.ts";
import { Refusal, UsageError } from "../../src/errors.ts";
import { nextSlots } from "../../src/triggers/cron/slots.ts";
import { schemeOf } from "../../src/triggers/webhook/schemes.ts";
import { sign, verify } from "../../src/triggers/webhook/signature.ts";
import { unsourcedFigures } from "../../src/verdict/figures.ts";
import { judge } from "../../src/verdict/judge.ts";
import { DIALECTS, delivery, WEEK_OF } from "../../test/ads/generate.js";
import { account, report, seeded } from "../../test/support/figure-reports.js";

export const isRefusal = (error) => error instanceof UsageError || error instanceof Refusal;

const NOW = new Date(`${WEEK_OF}T12:00Z`);
const [KEY, BODY] = [Buffer.from("key"), Buffer.from("{}")];
const SCHEMES = ["github", "stripe", "slack", "shopify", "standard"].map((from) => schemeOf({ from }));
const JOB = jobSchema.parse({ prompt: "task.md", expect: { figures: true } });

const message = (type, ...content) => ({ type, message: { id: "m", content } });
const STREAM = [
  { type: "system", subtype: "init", session_id: "s", tools: ["Read"], plugins: [] },
  message("assistant", { type: "tool_use", id: "t", name: "Read", input: { file_path: "a" } }),
  message("user", { type: "tool_result", tool_use_id: "t", content: "  1\tA line", is_error: false }),
  { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1_800_000_000 } },
  message("assistant", { type: "text", text: "**NOTHING TO REPORT**: all is well." }),
  { type: "result", subtype: "success", is_error: false, result: "Done.", total_cost_usd: 0.1 },
];

/** Samples are Latin-1, a character for each byte. */
const bytesOf = (input) => Buffer.from(input, "latin1");
const sampleOf = (content) => Buffer.from(content).toString("latin1");

export const PARSERS = {
  "signature headers": {
    samples: SCHEMES.map((scheme) => sign(scheme, KEY, BODY, +NOW)[scheme.header]),
    parse(input) {
      for (const scheme of SCHEMES) {
        const signed = sign(scheme, KEY, BODY, +NOW);
        for (const name of Object.keys(signed))
          verify(scheme, [KEY], { headers: { ...signed, [name]: input }, body: BODY }, +NOW);
      }
    },
  },
  cron: {
    samples: ["0 7 * * mon", "*/5 5/15 1-3,22 L jan-mar fri#2", "30 2 29 2 5L", "0 0 15W * ?", "@daily"],
    parse(schedule) {
      const { data } = cronSchema.safeParse({ schedule, timezone: "Australia/Lord_Howe" });
      if (data) nextSlots(data, +NOW, 3);
    },
  },
  placeholders: {
    samples: ["reports/{{ item.name }}/{{date}}.md, \\{{job}} and {{item.title?}}"],
    parse: (template) => fill(template, { "item.name": "{{date}}", date: WEEK_OF }),
  },
  "the CLI's stream": {
    samples: [STREAM.map((event) => JSON.stringify(event)).join("\n")],
    parse(input) {
      const recorder = new Recorder(new ToolLog(JOB, "/work", () => {}));
      for (const event of input.split("\n").map(parseEvent)) if (event) recorder.record(event);
      judge(JOB, recorder.evidence(""));
    },
  },
  figures: {
    samples: [1, 2, 3, 4, 5].map(seeded).flatMap((random) => {
      const data = account(random, 20);
      return [data.source, report(random, data).text].map(sampleOf);
    }),
    parse: (input) => unsourcedFigures(String(bytesOf(input)), [String(bytesOf(input))]),
  },
  "ads exports": {
    samples: Object.values(DIALECTS).map((write) => sampleOf(write(delivery(1)))),
    parse(input) {
      const fortnight = fortnightBefore(WEEK_OF);
      const file = { path: "a.csv", table: exportTable(bytesOf(input)), savedAt: NOW };
      factsOf([readExport(file, { fortnight, timezone: "UTC" })], fortnight, undefined, NOW);
    },
  },
};
