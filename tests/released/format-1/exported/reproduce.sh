#!/bin/sh
# Ignoring part of a sensitive value plans an update for ever
#
#   sh reproduce.sh [ENGINE]
#
# ENGINE is a tofu or terraform binary. Seen on tofu@1.11.5.
# This works in a temporary folder and downloads nothing. TF_LOG and TF_LOG_PATH are passed on.
# Exit status: 1 the defect shows, 0 it does not, 125 something else went wrong.

steps() {
  step 1
  run plan -no-color -out=saved.tfplan || stop
  run apply -no-color saved.tfplan || stop
  run plan -no-color -out=saved.tfplan || stop
  save plan.json show -no-color -json saved.tfplan || stop
}

# Decided from the plan after the last apply.
shows() {
  holds <<'EOF'
locals {
  change = try([for r in jsondecode(file("plan.json")).resource_changes : r.change if r.address == "planfuzz_gamma.gamma" && try(r.deposed, "") == ""][0], null)
  action = try(length(local.change.actions) > 1 ? "replace" : local.change.actions[0], "no-op")
  shows  = local.action != "no-op"
}
EOF
}

story() {
  printf '%s\n' \
    'Ignoring part of a sensitive value plans an update for ever' \
    '  place     step 1, planfuzz_gamma.gamma' \
    '  expected  no change' \
    '  observed  update' \
    '  look at   the plan after the last apply'
}

# The rest is plumbing.

engine=${1:-${ENGINE:-tofu}}
provider=''
set -u
stop() {
  printf '\nCAN NOT TELL: %s\n' "${1:-a command failed in a way that is not this defect}"
  exit 125
}
found=$(command -v "$engine") || stop "there is no $engine. Give the path of a tofu or terraform binary"
case $found in /*) engine=$found ;; *) engine=$PWD/$found ;; esac
case ${TF_LOG_PATH:-/} in /*) ;; *) TF_LOG_PATH=$PWD/$TF_LOG_PATH ;; esac
start=$PWD
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) && tmp=$(mktemp -d) || exit 125
finish() { :; }
trap 'finish; rm -rf "$tmp"' EXIT
trap 'exit 125' HUP INT TERM
mkdir "$tmp/work" "$tmp/verdict"
: >"$tmp/cli.tfrc"
export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0 TF_CLI_CONFIG_FILE="$tmp/cli.tfrc"
unset TF_CLI_ARGS TF_CLI_ARGS_plan TF_CLI_ARGS_apply TF_CLI_ARGS_show TF_DATA_DIR TF_WORKSPACE TF_REATTACH_PROVIDERS
cd "$tmp/work" || exit 125
status=0 patience=''

# Puts a step's files in place of the last one's. The state stays.
step() {
  printf '\n=== Step %s ===\n\n' "$1"
  rm -f ./*.tf
  cp -R "$here/step$1/." . || stop
  cat ./*.tf
  : >"$tmp/step"
  serve "$1"
}

# Runs the engine, and shows and keeps what it prints.
run() {
  printf '\n$ %s %s\n' "$(basename "$engine")" "$*"
  launch "$@" >"$tmp/last" 2>&1
  tee -a "$tmp/step" <"$tmp/last"
  return "$status"
}

# The same, with standard output kept in a file.
save() {
  file=$1
  shift
  printf '\n$ %s %s > %s\n' "$(basename "$engine")" "$*" "$file"
  launch "$@" >"$tmp/verdict/$file" 2>"$tmp/last"
  cat "$tmp/last"
  return "$status"
}

launch() {
  if [ -z "$patience" ]; then
    "$engine" "$@" </dev/null
  else
    "$engine" "$@" </dev/null &
    waited=0
    while kill -0 $! 2>/dev/null; do
      [ $((waited += 1)) -le "$patience" ] || { : >"$tmp/hung" && kill -KILL $!; }
      sleep 1
    done
    wait $!
  fi
  status=$?
}

printed() { grep -qF -e "$1" "$tmp/last"; }

# Has the engine's console evaluate the locals on standard input, so that no JSON tool is needed.
holds() {
  cd "$tmp/verdict" && cat >main.tf || stop
  for name in $(sed -n 's/^  \([a-z]*\) .*/\1/p' main.tf | grep -v '^change$'); do
    value=$(echo "local.$name" | TF_LOG='' TF_LOG_PATH='' "$engine" console) || stop
    printf '  %-8s  %s\n' "$name" "$value"
  done
  [ "$value" = true ]
}

# PLANFUZZ may name planfuzz's executable, or its main.js.
run_planfuzz() (
  cd "$start" || exit
  case ${PLANFUZZ:-} in
    *.js) node "$PLANFUZZ" "$@" ;;
    ?*) "$PLANFUZZ" "$@" ;;
    *) if command -v planfuzz >/dev/null; then planfuzz "$@"; else npx --offline --no planfuzz "$@"; fi ;;
  esac
)

check_finds() {
  printf '\n$ planfuzz check\n'
  run_planfuzz check "$here" --engine "$engine" ${provider:+--provider "$source=$provider"} >"$tmp/last"
  checked=$?
  cat "$tmp/last"
  [ "$checked" -le 1 ] || stop "planfuzz check failed"
  printed "$1"
}

# The planfuzz_ types need planfuzz's test provider. A line on its input takes it to the next step.
serve() {
  if [ "$1" = 1 ]; then
    mkfifo "$tmp/in" "$tmp/out" || stop
    run_planfuzz serve "$here" --engine "$engine" --state "$tmp/work/terraform.tfstate" <"$tmp/in" >"$tmp/out" &
    server=$!
    exec 3>"$tmp/in" 4<"$tmp/out"
    trap : PIPE
    finish() {
      echo quit >&3 2>/dev/null
      wait "$server"
    }
  else
    echo next >&3
  fi
  while IFS= read -r line <&4; do
    case $line in
      "export TF_REATTACH_PROVIDERS="*) eval "$line" ;;
      "# Serving step"*) return ;;
    esac
  done
  stop "the provider is not running. Install planfuzz (Node.js 20) from the repository or tarball that the report names, and put it on PATH or name it in PLANFUZZ"
}

"$engine" version || stop
steps
printf '\n=== Result ===\n\n'
story
echo
if shows; then
  printf '\nTHE DEFECT SHOWS.\n'
  exit 1
fi
[ "$status" -eq 0 ] || stop
printf '\nThe defect does not show.\n'
