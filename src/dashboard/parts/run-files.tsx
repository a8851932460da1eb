import { isUtf8 } from "node:buffer";
import type { StoredFile } from "../../store/files.ts";
import { filePath } from "../paths.ts";
import { Card } from "./page.tsx";

const LONGEST_TEXT = 100_000;
const MOST_INPUTS = 5;

/** Text from the model or from outside, exactly as it is. */
export function Text({ text }: { text: string }) {
  return (
    <>
      <pre>{text.slice(0, LONGEST_TEXT)}</pre>
      {text.length > LONGEST_TEXT && (
        <p class="empty">Only the start is shown. The whole text is under Files.</p>
      )}
    </>
  );
}

export function Inputs({ files }: { files: StoredFile[] }) {
  const inputs = files.filter(({ name, content }) => name.startsWith("inputs/") && isUtf8(content));
  if (inputs.length === 0) return null;
  return (
    <Card title="Input">
      {inputs.slice(0, MOST_INPUTS).map(({ name, content }) => (
        <details>
          <summary>{name}</summary>
          <Text text={content.subarray(0, 4 * LONGEST_TEXT).toString()} />
        </details>
      ))}
    </Card>
  );
}

export function Files({ run, files }: { run: string; files: StoredFile[] }) {
  if (files.length === 0) return null;
  return (
    <Card title="Files">
      <ul class="files">
        {files.map(({ name, content }) => (
          <li>
            <a href={filePath(run, name)}>{name}</a>
            <span class="soft">{Math.ceil(content.length / 1000)} kB</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
