# Runs as root inside the guest that ./run boots. It sets a project up as docs/service.md says.
project="/home/dev/my 100% project"
failures=0

as_dev() { runuser -u dev -- env XDG_RUNTIME_DIR="/run/user/$(id -u dev)" "$@"; }
logged() { journalctl -o cat -t runleash | grep "$1"; }
main_pid() { systemctl show runleash -P MainPID; }
trigger() { as_dev sh -c "date +%N > inbox/$1"; }
dev_has_no_process() { ! pgrep -u dev; }

# check WHAT COMMAND...: passes once the command succeeds, within two minutes.
check() {
  local what=$1 deadline=$((SECONDS + 120))
  shift
  until "$@" > /run/output 2>&1; do
    if ((SECONDS > deadline)); then
      echo "FAILED  $what"
      cat /run/output
      journalctl -n 15 --no-pager
      failures=$((failures + 1))
      return
    fi
    sleep 2
  done
  echo "ok      $what (${SECONDS}s)"
}

# says PATTERN ARGUMENTS...: what runleash prints in dev's shell has the pattern.
says() { as_dev runleash "${@:2}" 2>&1 | tee /dev/stderr | grep "$1"; }

# job NAME PROMPT [MORE YAML]: it starts on inbox/NAME, and delivers outside the project.
job() {
  echo "$2" > "prompts/$1.md"
  cat > "jobs/$1.yaml" <<YAML
on: { watch: inbox/$1* }
prompt: prompts/$1.md
deliver: { file: /home/dev/reports/$1.md }
$3
YAML
}

systemctl --version | head -1
node /opt/checks/outside.mjs &
useradd --create-home dev
as_dev runleash -C "$project" init translations > /dev/null
cd "$project" || exit
mkdir inbox
echo '{ "bye": "Bye" }' | tee locales/en.json > locales/fr.json
echo "ANTHROPIC_BASE_URL=$(cat /run/model-url)" > .env
echo 'channels: { ops: { type: http, url: { env: ALERT_URL } } }' > runleash.yaml
job note "Say who pays." "prepare: [runleash, --version]"
job hog "Never reached." "prepare: [tail, /dev/zero]"
job slow "Hang."
chown -R dev: .
mkdir -p /etc/runleash/credentials /etc/systemd/system/runleash.service.d
(umask 077 && cd /etc/runleash/credentials && echo dummy-key-of-the-guest > ANTHROPIC_API_KEY &&
  echo http://127.0.0.1:9000/alerts > ALERT_URL)
printf '[Service]\nMemoryMax=900M\n' > /etc/systemd/system/runleash.service.d/limits.conf

runleash service --install
systemctl daemon-reload
check "starts and reports ready" systemctl start runleash
check "logs to the journal" logged "^ready: 4 jobs"

trigger note
check "runs the real CLI with the key from LoadCredential" grep "a key" /home/dev/reports/note.md
check "shares its state with the owner's shell" says succeeded runs note
as_dev sh -c 'echo >> locales/en.json'
check "runs a vetted hook" grep '^  "bye": "Tschüss"' locales/de.json

pid=$(main_pid)
trigger hog
check "a run that is killed for memory fails alone" grep "too much memory" /run/alerts

job shell "Use the shell." "tools: [Bash]"
check "check names a job that the unit does not fit" says "shell cannot work under.*drop-in" check shell
systemctl reload runleash
check "reloads" logged "^reloaded"
check "is still the same process" test "$(main_pid)" = "$pid"

runleash service --install
systemctl daemon-reload
systemctl restart runleash
check "sends no alert for a clean restart" sh -c '! grep "runleash on" /run/alerts'
trigger shell
check "runs Bash in its sandbox, with the drop-in" grep -E "sandboxed as process [0-9]{1,2}$" /home/dev/reports/shell.md

# A long pause before the restart shows that the alert does not wait for the next daemon.
printf '[Service]\nRestartSec=1h\n' > /etc/systemd/system/runleash.service.d/pause.conf
systemctl daemon-reload
kill -KILL "$(main_pid)"
check "alerts on SIGKILL, while it is down" grep "runleash on [^ ]* was killed by SIGKILL" /run/alerts
printf '[Service]\nWatchdogSec=40s\n' > /etc/systemd/system/runleash.service.d/pause.conf
systemctl daemon-reload
systemctl restart runleash
check "reports its recovery" grep "Recovered: daemon" /run/alerts

pid=$(main_pid)
sleep 50
check "feeds the watchdog" test "$(main_pid)" = "$pid"
kill -KILL "$pid"
check "is restarted after SIGKILL" sh -c "systemctl is-active runleash && ! kill -0 $pid"
kill -STOP "$(main_pid)"
check "alerts when the watchdog finds it hung" grep "hung, and was killed" /run/alerts
rm /etc/systemd/system/runleash.service.d/pause.conf
systemctl daemon-reload
check "is restarted after the hang" systemctl is-active runleash

trigger slow
check "has a run under way" test -e /run/hanging
systemctl stop runleash
check "stops within its timeout" test "$(systemctl show runleash -P Result)" = success
check "recorded the run as interrupted" logged "slow.*crash"
check "leaves no process" dev_has_no_process

rm -r /etc/systemd/system/runleash.service* jobs/slow.yaml /home/dev/reports/*
echo 'auth: login' > runleash.yaml
as_dev tee /home/dev/.claude/.credentials.json > /dev/null <<JSON
{"claudeAiOauth": {"accessToken": "dummy-login", "expiresAt": 9999999999999, "scopes": ["user:inference"]}}
JSON
check "warns that a user service needs lingering" says enable-linger service --install --user
loginctl enable-linger dev
check "starts as a user service" as_dev systemctl --user start runleash
trigger note
check "runs with a stored login" grep "a login" /home/dev/reports/note.md
trigger shell
check "runs Bash as a user service" grep "sandboxed as" /home/dev/reports/shell.md

journalctl -t runleash --no-pager
((failures == 0)) && echo "All checks passed"
sleep 1 # The serial port is still writing.
