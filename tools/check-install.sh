#!/usr/bin/env bash
# Installs runleash outside the checkout in both documented ways, and uses it as a new user would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

use() {
  local project
  project=$(mktemp -d -p "$scratch")
  local runleash=(env -i PATH="$(dirname "$(command -v node)"):/usr/bin:/bin" HOME="$project" TMPDIR="$scratch" "$1" -C "$project")
  "${runleash[@]}" init >/dev/null
  "${runleash[@]}" init $(basename -s .yaml "$checkout"/jobs/*.yaml) >/dev/null
  "${runleash[@]}" check >/dev/null
  "${runleash[@]}" demo | tail -n 2
  printf 'listen: 127.0.0.1:0\ndashboard: 127.0.0.1:0\n' >>"$project/runleash.yaml"
  mkfifo "$project/log"
  "${runleash[@]}" start >"$project/log" &
  timeout 60 grep -m 1 'ready:' "$project/log" || { kill $!; return 1; }
  kill $!
  wait $!
}

echo "From a tarball, globally"
tarball=$(cd "$scratch" && npm pack --silent "git+file://$checkout" | tail -n 1)
npm install --global --silent --prefix "$scratch/global" --allow-scripts=better-sqlite3 "$scratch/$tarball"
use "$scratch/global/bin/runleash"

echo "From a git URL, into a project"
mkdir "$scratch/local"
(cd "$scratch/local" && npm init -y >/dev/null && npm install --silent "git+file://$checkout")
use "$scratch/local/node_modules/.bin/runleash"
