import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** Imports a TypeScript module of src/, which Node 20 cannot do by itself. */
export async function importSource(path) {
  const outfile = join(REPOSITORY, "node_modules/.cache/runleash-bench/src", `${path}.mjs`);
  const entryPoints = [`${REPOSITORY}src/${path}`];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  return import(outfile);
}
