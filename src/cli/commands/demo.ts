import { SCENES } from "../../demo/scenes.ts";
import { setStage } from "../../demo/stage.ts";
import { print, styled } from "../output.ts";

export async function demo(): Promise<void> {
  print(
    styled(
      "cyan",
      "A rehearsal: the real daemon and the real Claude Code CLI, with a scripted model. No key, no cost.",
    ),
  );
  const stage = await setStage();
  try {
    for (const [index, { title, play }] of SCENES.entries()) {
      print(styled("bold", `\n${index + 1}. ${title}`));
      for (const line of await play(stage)) print(styled("green", "   ✓ "), line);
    }
  } finally {
    await stage.stop();
  }
  print(
    `\nThe demo's project is kept in ${stage.folder}. Look around with:\n  npx runleash -C ${stage.folder} runs`,
  );
}
