import { expect, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { projectFolder } from "../support/project.ts";

function errorFor(trigger) {
  const files = { "jobs/job.yaml": `prompt: prompts/task.md\non:\n  ${trigger}\n` };
  return loadProject(projectFolder({ files }), {}).broken.get("job")?.message;
}

test.each([
  ["0 0 30 2 *", "names a date that never comes"],
  ["0 0 30W 2 *", "names a date that never comes"],
  ["0 0 */30 * mon#2", "names a date that never comes"],
  ["*/90 * * * *", '"*/90" cannot mean every 90: the minute starts again after 60'],
  ["*/0 * * * *", '"*/0" is not a valid minute'],
  ["70-5 * * * *", '"70-5" is not a valid minute'],
  ["1* * * * *", '"1*" is not a valid minute'],
  ["0 24 * * *", '"24" is not a valid hour: use 0-23'],
  ["0 0 * jan1 *", '"jan1" is not a valid month'],
  ["0 7 * * mo", '"mo" is not a valid day of the week'],
  ["0 7 * *", "expected five fields"],
  ["0 7 * * * /usr/bin/report", '"/usr/bin/report" is not a valid'],
  ["@dayly", 'Did you mean "@daily"?'],
  ["@reboot", "Choose from: @hourly"],
  ["1,".repeat(300), "longer than 500 characters"],
])("the schedule %s is refused with its line", (schedule, complaint) => {
  const error = errorFor(`cron: "${schedule}"`);
  expect(error).toMatch(/^jobs\/job\.yaml:3: on\.cron/);
  expect(error).toContain(complaint);
});

test.each([
  ["Europe/Pariss", 'Did you mean "Europe/Paris"?'],
  ["Paris", 'Did you mean "Europe/Paris"?'],
  ["BST", "can mean several zones"],
  ["GMT+2", "unknown time zone"],
])("the zone %s is refused with its line", (zone, complaint) => {
  const error = errorFor(`cron:\n    schedule: "@daily"\n    timezone: ${zone}`);
  expect(error).toMatch(/^jobs\/job\.yaml:5: on\.cron\.timezone/);
  expect(error).toContain(complaint);
});

test.each([
  ["!inbox/drafts", "under `ignore`"],
  ["~/inbox/*.md", "Write the full path"],
  ["inbox\\*.md", "backslash"],
  ["inbox/*.(md|txt)", "*.{md,txt}"],
  ["inbox/*.md, inbox/*.txt", "as a list"],
  ["inbox/*.{md, txt}", "space after a comma"],
  ["inbox/*.{md,txt", "never closed"],
  ["{inbox/a,b}/*.md", "one pattern for each folder"],
  ["inbox/**.md", "inbox/**/*.md"],
  ["inbox/*/../x", ".. after a wildcard"],
  ["inbox/[z-a].md", "range that runs backwards"],
])("the pattern %s is refused with its line", (pattern, complaint) => {
  const error = errorFor(`watch:\n    paths:\n      - fine/*.{md,txt}\n      - '${pattern}'`);
  expect(error).toMatch(/^jobs\/job\.yaml:6: on\.watch\.paths/);
  expect(error).toContain(complaint);
});

test.each([
  'cron: "@DAILY"',
  'cron: { schedule: "*/60 */24 ? * *", timezone: utc }',
  "watch: inbox/{*.md,*.txt}",
  "watch: [a, ../b/**]",
])("%s is accepted", (trigger) => expect(errorFor(trigger)).toBeUndefined());
