import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { UsageError } from "./errors.ts";

const CHUNK_BYTES = 65_536;

/** UTF-8, or the UTF-16 that a byte-order mark announces. The caller adds the file's name to the error. */
export function decodeText(bytes: Uint8Array): string {
  return [...decodeInChunks(bytes)].join("");
}

/** The same text, for a file that is too large to hold twice. */
export function* decodeInChunks(bytes: Uint8Array): Generator<string> {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true });
  try {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const end = start + CHUNK_BYTES;
      yield decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length });
    }
  } catch (cause) {
    throw new UsageError('the text is not UTF-8 or UTF-16. Save it as UTF-8 (in Excel: "CSV UTF-8")', {
      cause,
    });
  }
}
