# Summarises what lands in inbox/, once for each batch of files. See docs/watch.md.
#   cp notes.md inbox/
# The agent gets copies of the new and changed files, and can read nothing else.
on:
  watch:
    paths: "inbox/**/*.{md,txt,csv,eml,pdf}"
    debounce: 5s # copying a folder by hand has pauses
prompt: prompts/inbox-summary.md
limits: { turns: 12, usd: 0.50, time: 5m }
budget: { day: 3 }
deliver:
  - file: "reports/inbox/{{date}}-{{run}}.md"
