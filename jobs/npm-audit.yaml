# Audits a package's dependencies each night. The model is asked only when the findings have changed.
on:
  cron: "17 3 * * *"
prepare:
  - run: [node, scripts/npm-audit.mjs, "."] # the folder that holds package-lock.json
    skip_unchanged: true
prompt: prompts/npm-audit.md
tools: []
limits: { turns: 2, usd: 0.5, time: 5m }
deliver:
  - file: "reports/npm-audit/{{date}}.md"
