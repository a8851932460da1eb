import { existsSync, statSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { execa } from "execa";
import type { ProjectBase } from "../config/project-base.ts";

export interface Account {
  name: string;
  uid: number;
  gid: number;
  home: string;
}

export function currentAccount(): Account {
  const { username: name, uid, gid } = userInfo();
  return { name, uid, gid, home: homedir() };
}

/** The service runs as the project's owner, so that it and that person's shell can share one state. */
export async function projectOwner({ root }: ProjectBase): Promise<Account | undefined> {
  const { uid } = statSync(root);
  const { stdout, failed } = await execa("getent", ["passwd", String(uid)], { reject: false });
  if (failed) return undefined;
  const [name = "", , , gid, , home = ""] = stdout.split(":");
  return { name, uid, gid: Number(gid), home };
}

export function ownsState({ stateFolder }: ProjectBase, { uid }: Account): boolean {
  return !existsSync(stateFolder) || statSync(stateFolder).uid === uid;
}

/** Whether the command succeeds with the account's rights. Only root can act for another. */
export async function succeedsAs({ uid, gid }: Account, command: string[]): Promise<boolean> {
  const become =
    uid === process.getuid?.() ? [] : ["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--init-groups"];
  return !(await execa("env", [...become, ...command], { cwd: "/", reject: false })).failed;
}
