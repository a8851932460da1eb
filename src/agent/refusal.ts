import { type Failure, failure, type Reason } from "../outcome.ts";

/** The run may not go on. Thrown inside agent/ only: it leaves as `Evidence.refusal`. */
export class Refused extends Error {
  readonly failure: Failure;

  constructor(reason: Reason, message: string) {
    super(message);
    this.failure = failure(reason, message);
  }
}
