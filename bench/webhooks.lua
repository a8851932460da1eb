-- For wrk. requests.txt holds the start of every body, then one signature for each request.
local next_line = io.lines("requests.txt")
local start = next_line()
local sent = 0

-- The argument is the number of the first request.
function init(args)
  sent = tonumber(args[1]) - 1
  for _ = 1, sent do next_line() end
end

function request()
  local signature = next_line() or error("out of signatures: raise MOST_REQUESTS")
  sent = sent + 1
  local headers = {
    ["Content-Type"] = "application/json",
    ["X-GitHub-Event"] = "issues",
    ["X-Hub-Signature-256"] = "sha256=" .. signature,
  }
  return wrk.format("POST", nil, headers, start .. sent .. "}")
end

function done(summary)
  local line = '{"requests":%d,"refused":%d,"seconds":%f}'
  print(line:format(summary.requests, summary.errors.status, summary.duration / 1e6))
end
