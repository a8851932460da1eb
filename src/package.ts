import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

/** Where runleash is installed: the templates of `init` and the systemd unit live here. */
export const packageRoot = dirname(require.resolve("runleash/package.json"));

export const entryPoint = join(packageRoot, "dist/main.js");

export const { version }: { version: string } = require("runleash/package.json");
