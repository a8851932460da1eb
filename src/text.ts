import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { UsageError } from "./errors.ts";

/** UTF-8, or the UTF-16 that a byte-order mark announces. The caller adds the file's name to the error. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UsageError('the text is not UTF-8 or UTF-16. Save it as UTF-8 (in Excel: "CSV UTF-8")', {
      cause,
    });
  }
}
