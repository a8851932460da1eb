import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

// Every start would spend most of its time finding these packages' many files, and some cannot be `require`d.
const BUNDLED = [
  "@exodus/bytes",
  "better-sqlite3",
  "chokidar",
  "commander",
  "csv-parse",
  "dotenv",
  "execa",
  "fastest-levenshtein",
  "kysely",
  "node-cron",
  "p-debounce",
  "picomatch",
  "yaml",
  "zod",
];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const options = {
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  // better-sqlite3 is told where its addon is, and so never loads `bindings`.
  external: ["bindings", ...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name))],
  // `import()` becomes a `require` that still waits until it is reached.
  supported: { "dynamic-import": false },
  // Names are kept, so that a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
cpSync("src/dashboard/assets", "dist/assets", { recursive: true });
cpSync("tools/launcher.cjs", "dist/main.js");
writeFileSync("dist/package.json", JSON.stringify({ type: "commonjs" }));
await build({ ...options, entryPoints: ["src/hooks/relay.ts"], outfile: "dist/hook-relay.js" });
const { metafile } = await build({
  ...options,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/runleash.js",
  // The launcher calls this function.
  banner: {
    js: '(function (require, filename) { "use strict"; const bundleUrl = require("url").pathToFileURL(filename).href;',
  },
  footer: { js: "})" },
  define: { "import.meta.url": "bundleUrl" },
  metafile: true,
});
escapeNonAscii("dist/runleash.js");
saveBytecode();

const folders = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...folders].map((folder) => {
  const licences = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  const texts = licences.map((name) => readFileSync(`${folder}/${name}`, "utf8"));
  return [`# ${folder.split("node_modules/").at(-1)}`, ...texts].join("\n\n");
});
writeFileSync("dist/BUNDLED-LICENSES.txt", notices.join("\n\n"));

/** Node reads pure ASCII five times as fast. esbuild leaves other letters only in regular expressions. */
function escapeNonAscii(file) {
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

/** V8 compiles a function when it is first called, so the bytecode is taken after a `status` on the example jobs. */
function saveBytecode() {
  const project = mkdtempSync(join(tmpdir(), "runleash-build-"));
  for (const name of ["jobs", "prompts", "hooks", "clients.yaml"])
    cpSync(name, join(project, name), { recursive: true });
  const save = `const { script, bytecodeFile } = require("./dist/main.js");
    process.on("exit", () => fs.writeFileSync(bytecodeFile, script.createCachedData()));`;
  spawnSync(process.execPath, ["--eval", save, "--", "-C", project, "status"], { env: {} });
  rmSync(project, { recursive: true });
}
