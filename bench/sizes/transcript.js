import { command, FLAT, growth, LINEAR, page } from "../support/growth.js";
import { startModel } from "../support/model.js";
import { makeProject } from "../support/project.js";

const TURNS = 5;

export function measure() {
  return growth({ of: "reads of 2 KB in a transcript", usual: 20, setUp }, [
    command("run digest", LINEAR),
    command("show RUN", FLAT),
    command("show RUN --save ../run", LINEAR),
    page("/runs/RUN", LINEAR),
  ]);
}

async function setUp(reads) {
  const names = Array.from({ length: reads }, (_, n) => `${n}.md`);
  const { env } = await startModel(({ turn }) => {
    const some = names.filter((_, n) => n % TURNS === turn - 1);
    return turn > TURNS
      ? "Done."
      : { calls: some.map((file_path) => ({ tool: "Read", input: { file_path } })) };
  });
  const files = Object.fromEntries(
    names.map((name) => [`site/${name}`, `${name} ${"word ".repeat(19)}\n`.repeat(20)]),
  );
  const project = makeProject({ jobs: { digest: { workdir: "site" } }, files, env });
  const { stdout } = await project.runleash("run", "digest", "--json");
  return { ...project, run: JSON.parse(stdout).id };
}
