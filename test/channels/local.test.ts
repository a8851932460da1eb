import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/project.ts";
import { failure, result, sendThrough } from "./messages.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("a command reads the text on stdin and the fields in its environment", async () => {
  const heard = join(scratchFolder(), "heard");
  const channel = {
    type: "command",
    run: ["sh", "-c", 'echo "$RUNLEASH_KIND $RUNLEASH_TITLE" >>$0; cat >>$0', heard],
  };
  await sendThrough(channel, { ...result, title: "$(id)", text: "`id` {{job}}\n" });
  await sendThrough(channel, failure);
  expect(readFileSync(heard, "utf8")).toMatch(
    /^result \$\(id\)\n`id` \{\{job\}\}\nfailure triage failed\n🔴 triage failed\n\nIt ran out of time/,
  );
});

test("a command that fails is quoted", async () => {
  const channel = { type: "command", run: ["sh", "-c", "echo no route >&2; exit 3"] };
  await expect(sendThrough(channel, failure)).rejects.toThrow(/exited with code 3\nno route/);
});

test("the desktop's notifier gets the text as plain arguments", async () => {
  const recorder = '#!/bin/sh\nprintf "%s\\0" "$@" > "$(dirname "$0")/arguments"\n';
  const bin = scratchFolder({ "notify-send": recorder, osascript: recorder });
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  await sendThrough({ type: "desktop" }, { ...result, title: "--hint=x", text: "\\074b> {{job}}" });
  const body = process.platform === "darwin" ? "\\074b> {{job}}" : "\\\\074b&gt; {{job}}";
  expect(readFileSync(join(bin, "arguments"), "utf8").split("\0").slice(-4, -1)).toEqual([
    "--",
    "--hint=x",
    body,
  ]);
});

test("the bell rings once, and outside text cannot steer the terminal", async () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  await sendThrough({ type: "bell" }, { ...failure, title: "a\x07\x1b[2Jb" });
  expect(write.mock.calls).toEqual([["\x07🔴 a[2Jb\n"]]);
});
