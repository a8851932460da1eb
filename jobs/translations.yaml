# When the English text changes, bring the other languages up to date.
on:
  watch: locales/en.json
prompt: prompts/translations.md
workdir: locales
tools: [Read, Glob, "Edit(*.json)"]
deny: ["Edit(en.json)"]
# Formats each file after an edit. If you change it, run: runleash vet translations
settings: hooks/format.json
limits: { turns: 20, usd: 0.50 }
expect:
  run: [node, scripts/check-translations.mjs, "{{workdir}}"]
