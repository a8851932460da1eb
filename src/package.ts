import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Where runleash is installed, above both src/ and dist/: the templates of `init` and the systemd unit live here. */
export const packageRoot = dirname(dirname(fileURLToPath(import.meta.url)));

export const entryPoint = join(packageRoot, "dist/main.js");

export const { version }: { version: string } = JSON.parse(
  readFileSync(join(packageRoot, "package.json"), "utf8"),
);
