# Each morning, a digest of yesterday's commits. See docs/cron.md.
#   runleash run repo-digest --date 2027-01-05    # the digest of January 4
on:
  cron: "0 7 * * *"
prepare:
  # "." is the repository: put another path there to follow another one.
  # On a day without commits the script exits 3, and the run is skipped at no cost.
  - run: [node, scripts/commits-before.mjs, "{{date}}", "."]
    skip: [3]
prompt: prompts/repo-digest.md
tools: []
limits: { turns: 3, usd: 0.25, time: 5m }
deliver:
  - file: "reports/digest/{{date}}.md"
