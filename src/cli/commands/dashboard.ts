import { loadProjectBase } from "../../config/project-base.ts";
import { dashboardAccess } from "../../operations/dashboard-access.ts";
import { type Options, print, printJson } from "../output.ts";

export async function dashboard({
  directory,
  json,
  newToken,
}: Options & { newToken?: boolean }): Promise<void> {
  const access = dashboardAccess(loadProjectBase(directory), { renew: newToken });
  if (json) printJson(access);
  else print(access.link);
}
