import { isScalar, parseDocument, visit } from "yaml";
import { ConfigError } from "../config/problems.ts";
import { jobFiles, type Project } from "../config/project.ts";
import { readText } from "../config/read-file.ts";

/** A typo in one job must not open its secrets, item list and reports to the others. */
export function filesNamedByBrokenJobs({ root, broken }: Project): string[] {
  const files: string[] = [];
  for (const { file } of jobFiles(root).filter(({ name }) => broken.has(name))) {
    visit(parseDocument(readIfText(root, file)), {
      Pair(_, { key, value }) {
        const namesAFile = isScalar(key) && (key.value === "file" || key.value === "for_each");
        if (namesAFile && isScalar(value) && value.value) files.push(String(value.value));
      },
    });
  }
  return files;
}

function readIfText(root: string, file: string): string {
  try {
    return readText(root, file);
  } catch (error) {
    if (error instanceof ConfigError) return "";
    throw error;
  }
}
