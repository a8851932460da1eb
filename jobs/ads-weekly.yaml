# Every Monday, a report for each client in clients.yaml. Code computes every figure; the model only
# explains them. Each report waits for `runleash approve`. See docs/ads.md.
on:
  cron: { schedule: "0 7 * * 1", catch_up: 6d } # add `timezone:` if not this machine's
for_each: clients.yaml
prompt: prompts/ads-weekly.md
tools: []
limits: { turns: 4, usd: 0.25, time: 5m }

prepare:
  - run:
      - runleash
      - ads
      - digest
      - "{{item.exports?}}"
      - --week-of={{date}}
      - --timezone={{item.timezone?}}
      - --currency={{item.currency?}}
      - --conversion={{item.conversion?}}
      - --meta-account={{item.meta_account?}}
      - --language={{item.language?}}
      - --save={{out}}/facts.json
    # For clients with a meta_account:
    # env: { META_TOKEN: { env: META_TOKEN } }

expect:
  schema: prompts/ads-weekly.schema.json
  run: [runleash, ads, check, "{{out}}/facts.json", "{{result}}"]

render:
  - runleash
  - ads
  - render
  - "{{out}}/facts.json"
  - "{{result}}"
  - --html={{out}}/report.html
  - --language={{item.language?}}
  - --client={{item.title?}}
  - --agency=Sample Agency # your name
  - --color=#1f5f8b # and your colour

approve: true
deliver:
  - file: "reports/{{item.name}}/{{date}}.md"
  - { file: "reports/{{item.name}}/{{date}}.html", from: report.html }
  - { channel: mail, to: "{{item.email}}", subject: "{{item.subject?}}", attach: [report.html] }
