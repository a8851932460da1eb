import type { Job } from "../config/job.ts";
import { readText } from "../config/read-file.ts";
import { messageOf } from "../errors.ts";
import { Refused } from "./refusal.ts";

/** The tool through which the CLI takes an answer that has a schema. */
export const ANSWER_TOOL = "StructuredOutput";

/** It is passed as one argument, and Linux allows one 128 KB. */
const LARGEST_SCHEMA_KB = 100;

export interface ResultSchema {
  json: object;
  errorsIn(answer: unknown): string[];
}

/** The job's schema, read as the CLI reads it: as draft 7, with no unknown keyword. */
export async function loadResultSchema(root: string, { expect }: Job): Promise<ResultSchema | undefined> {
  if (!expect.schema) return undefined;
  const text = readText(root, expect.schema);
  const { Ajv } = await import("ajv");
  try {
    // The CLI refuses a `$schema` that names a later draft, though most schemas mean the same in both.
    const { $schema: _, ...json } = JSON.parse(text);
    if (json.type !== "object") throw new Error('its top level must have "type": "object"');
    if (Buffer.byteLength(JSON.stringify(json)) > LARGEST_SCHEMA_KB * 1024) {
      throw new Error(`it is larger than ${LARGEST_SCHEMA_KB} KB`);
    }
    const validate = new Ajv({ allErrors: true, validateFormats: false, logger: false }).compile(json);
    const errorsIn = (answer: unknown) =>
      validate(answer)
        ? []
        : (validate.errors ?? []).map((error) => `${error.instancePath || "/"} ${error.message}`);
    return { json, errorsIn };
  } catch (error) {
    throw new Refused("expectation", `${expect.schema} is not a usable JSON Schema: ${messageOf(error)}`);
  }
}
