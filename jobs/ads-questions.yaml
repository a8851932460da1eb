# Answers a question from live data, through Meta's MCP server. See docs/ads.md.
#   echo "Why did account 123456 spend less on Tuesday?" > question.txt
#   runleash run ads-questions --input question.txt
#   runleash journal
prompt: prompts/ads-questions.md
tools: []
limits: { turns: 12, usd: 1.00, time: 5m }

mcp:
  meta-ads:
    url: https://mcp.facebook.com/ads
    headers: { Authorization: { env: META_AUTH } } # in .env: META_AUTH="Bearer ..."
    # The server also has tools that spend money. Only these exist for the agent.
    tools:
      - ads_get_ad_entities
      - ads_insights_performance_trend
      - ads_insights_anomaly_signal
      - ads_account_get_activity_logs

# No answer unless the account was really read, and every number in it came from there.
expect:
  tools: [mcp__meta-ads__ads_get_ad_entities]
  figures: true
