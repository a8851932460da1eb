import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

// Every start would spend most of its time finding these packages' many files, so they are bundled.
const BUNDLED = [
  "@exodus/bytes",
  "commander",
  "dotenv",
  "execa",
  "fastest-levenshtein",
  "kysely",
  "node-cron",
  "picomatch",
  "yaml",
  "zod",
];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
cpSync("src/dashboard/assets", "dist/assets", { recursive: true });
const { metafile } = await build({
  entryPoints: { main: "src/cli/main.ts", "hook-relay": "src/hooks/relay.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  // For the bundled CommonJS packages, which require Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  // Names are kept, so that a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: "warning",
});

const folders = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...folders].map((folder) => {
  const licences = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  const texts = licences.map((name) => readFileSync(`${folder}/${name}`, "utf8"));
  return [`# ${folder.split("node_modules/").at(-1)}`, ...texts].join("\n\n");
});
writeFileSync("dist/BUNDLED-LICENSES.txt", notices.join("\n\n"));
