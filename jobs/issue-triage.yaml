# Labels each new GitHub issue and leaves a first comment.
# In the repository's settings, add a webhook for "Issues" that points to /hooks/issue-triage.
on:
  webhook:
    from: github
    secret: { env: GITHUB_WEBHOOK_SECRET }
    events: [issues]
    when: { action: opened }
prompt: prompts/issue-triage.md
# Anyone can write an issue, so the agent has no tools and never sees the token. It only answers.
tools: []
limits: { turns: 4, usd: 0.25, time: 3m }
rate: 20/h
expect:
  schema: prompts/issue-triage.schema.json # holds the labels to choose from
deliver:
  - file: "reports/triage/{{date}}-{{run}}.json"
  - run: [node, scripts/post-triage.mjs, "{{input}}", "{{result}}"]
    env:
      GITHUB_TOKEN: { env: GITHUB_TOKEN } # needs only "Issues: read and write"
      GITHUB_API_URL: https://api.github.com
