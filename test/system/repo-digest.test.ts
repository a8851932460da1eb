import { execa } from "execa";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/project.ts";

const env = { TZ: "America/New_York", GIT_CONFIG_GLOBAL: "/dev/null" };

function commitsBefore(date, repository) {
  return execa(process.execPath, ["scripts/commits-before.mjs", date, repository], { env, reject: false });
}

test("the digest gets exactly the day before its date, and is skipped when that day has no commits", async () => {
  const cwd = scratchFolder();
  await execa("git", ["init"], { cwd, env });
  for (const time of ["13T23:59:59", "14T00:00:00", "14T23:59:59", "15T00:00:00"]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const dated = { ...env, GIT_COMMITTER_DATE: `2027-03-${time}` };
    await execa("git", [...identity, "commit", "--allow-empty", "-m", time], { cwd, env: dated });
  }
  const { stdout } = await commitsBefore("2027-03-15", cwd);
  expect(stdout).toContain("Commits of 2027-03-14");
  expect(stdout.match(/\d\dT[\d:]+/g)).toEqual(["14T23:59:59", "14T00:00:00"]);
  expect(await commitsBefore("2027-03-17", cwd)).toMatchObject({ exitCode: 3, stdout: "" });
});

test("a folder that is no repository is a failure, not a quiet day", async () => {
  const { exitCode, stderr } = await commitsBefore("2027-03-15", scratchFolder());
  expect(exitCode).toBe(1);
  expect(stderr).toContain("Name a git repository");
});
