import { cpSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
cpSync("src/dashboard/assets", "dist/assets", { recursive: true });
await build({
  entryPoints: { main: "src/cli/main.ts", "hook-relay": "src/hooks/relay.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  logLevel: "warning",
});
