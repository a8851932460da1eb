import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { jobSchema } from "../../src/config/job-schema.ts";
import { projectSchema } from "../../src/config/project-schema.ts";

const forEditors = (schema) => z.toJSONSchema(schema, { io: "input", target: "draft-7", reused: "ref" });

// `npm run schemas` rewrites the published files.
test.each([
  ["job", jobSchema],
  ["runleash", projectSchema],
])("schemas/%s.schema.json is made from the definitions that validate", async (name, schema) => {
  await expect(`${JSON.stringify(forEditors(schema), null, 2)}\n`).toMatchFileSnapshot(
    `../../schemas/${name}.schema.json`,
  );
});

test("an editor accepts the example files, and refuses an unknown key", () => {
  const ajv = new Ajv({ strict: false });
  const isJob = ajv.compile(forEditors(jobSchema));
  for (const file of readdirSync("jobs"))
    expect(isJob(parse(readFileSync(`jobs/${file}`, "utf8"))), file).toBe(true);
  expect(ajv.validate(forEditors(projectSchema), parse(readFileSync("runleash.yaml", "utf8")))).toBe(true);
  expect(isJob({ prompt: "p.md", limit: {} })).toBe(false);
});
