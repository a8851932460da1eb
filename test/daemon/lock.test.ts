import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startDaemon } from "../../src/daemon.ts";
import { makeStateFolder, sqlitePath } from "../../src/store/open.ts";
import { takeDaemonLock } from "../../src/store/presence.ts";
import { testProject } from "../support/project.ts";

test("a daemon that cannot have the lock does not open the store, which would migrate it", async () => {
  const project = testProject();
  makeStateFolder(project.stateFolder);
  onTestFinished(takeDaemonLock(project.stateFolder).stop);
  await expect(startDaemon(project, console)).rejects.toThrow("Another runleash daemon");
  expect(existsSync(sqlitePath(project.stateFolder))).toBe(false);
});
