import { UsageError } from "../errors.ts";
import { text } from "./fields.ts";

/** Text that is valid unless `check` throws a UsageError, whose message is then the complaint. */
export function checkedText(check: (written: string) => unknown) {
  return text
    .trim()
    .max(500, { error: "is longer than 500 characters", abort: true })
    .superRefine((written, context) => {
      try {
        check(written);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        context.addIssue(error.message);
      }
    });
}
