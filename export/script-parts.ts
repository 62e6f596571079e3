// The parts of an exported script that are the same for every finding.

import { INSTALL } from "./package.js";
import { RECEIVED } from "./received.js";

/** What serves the folder's resource types. */
export type Form = "built-in" | "served" | "provider";

/** In a step's folder: the state as the step's events leave it. */
export const STATE_FILE = "before.tfstate";

/** Begins the last line that `serve` prints for a step. */
export const READY = "# Serving step";

export const SET_UP = `set -u
stop() {
  printf '\\nCAN NOT TELL: %s\\n' "\${1:-a command failed in a way that is not this defect}"
  exit 125
}
found=$(command -v "$engine") || stop "there is no $engine. Give the path of a tofu or terraform binary"
case $found in /*) engine=$found ;; *) engine=$PWD/$found ;; esac
# The wrapper of the actions setup-terraform and setup-opentofu changes input and output. The binary is beside it.
if [ -x "$engine-bin" ] && grep -Eq '(TERRAFORM|TOFU)_CLI_PATH' "$engine"; then engine=$engine-bin; fi
case \${TF_LOG_PATH:-/} in /*) ;; *) TF_LOG_PATH=$PWD/$TF_LOG_PATH ;; esac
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
status=0 patience=''`;

export const HELPERS = `# Puts a step's files in place of the last one's. The state stays.
step() {
  printf '\\n=== Step %s ===\\n\\n' "$1"
  rm -f ./*.tf ./*.tf.json
  cp -R "$here/step$1/." . || stop
  cat ./*.tf ./*.tf.json 2>/dev/null
  (cd "$here/step$1" && find . -path './*/*.tf' -o -path './*/*.tf.json') | sort | while IFS= read -r file; do
    printf '\\n# in %s\\n' "\${file#./}" && cat "$file"
  done
  : >"$tmp/step"
  serve "$1"
}

# Runs the engine, and shows and keeps what it prints.
run() {
  printf '\\n$ %s %s\\n' "$(basename "$engine")" "$*"
  launch "$@" >"$tmp/last" 2>&1
  cp "$tmp/last" "$tmp/verdict/$1.txt"
  tee -a "$tmp/step" <"$tmp/last"
  return "$status"
}

# The same, with standard output kept in a file.
save() {
  file=$1
  shift
  printf '\\n$ %s %s > %s\\n' "$(basename "$engine")" "$*" "$file"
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

# Whether a line starts with $1, and none before it with $2.
overtakes() {
  while IFS= read -r line; do
    case $line in "$1"*) return 0 ;; "$2"*) return 1 ;; esac
  done <"$tmp/last"
  return 1
}

# An engine without the defect refuses the plan, with $1 in its error.
refused() {
  printed "$1" || stop
  printf '\\nThe plan is refused. The defect does not show.\\n'
  exit 0
}

# Has the engine's console evaluate the locals on standard input, so that no JSON tool is needed.
holds() {
  cd "$tmp/verdict" && cat >main.tf || stop
  for name in $(sed -n 's/^  \\([a-z]*\\) .*/\\1/p' main.tf | grep -v '^change$'); do
    value=$(echo "local.$name" | TF_LOG='' TF_LOG_PATH='' "$engine" console) || stop
    printf '  %-8s  %s\\n' "$name" "$value"
  done
  [ "$value" = true ]
}`;

export const INTERRUPTING = `# Like run, with Ctrl-C once the engine has begun to change an object.
interrupt() {
  printf '\\n$ %s %s  # and Ctrl-C\\n' "$(basename "$engine")" "$*"
  [ -p "$tmp/pipe" ] || mkfifo "$tmp/pipe" || stop
  "$engine" "$@" </dev/null >"$tmp/pipe" 2>&1 &
  sent=
  while IFS= read -r line; do
    case $sent$line in sent*) ;; *ing...*) kill -INT $! 2>/dev/null && sent=sent ;; esac
    printf '%s\\n' "$line"
  done <"$tmp/pipe" >"$tmp/last"
  wait $!
  status=$?
  cp "$tmp/last" "$tmp/verdict/$1.txt"
  tee -a "$tmp/step" <"$tmp/last"
  return "$status"
}`;

export const PLANFUZZ = `# PLANFUZZ may name planfuzz's executable, or its main.js.
top=$here
run_planfuzz() (
  cd "$start" || exit
  case \${PLANFUZZ:-} in
    *.js) node "$PLANFUZZ" "$@" ;;
    ?*) "$PLANFUZZ" "$@" ;;
    *)
      PATH=$top/node_modules/.bin:$PATH
      if command -v planfuzz >/dev/null; then planfuzz "$@"; else npx --offline --no planfuzz "$@"; fi
      ;;
  esac
)`;

export const CHECKING = `check_finds() {
  printf '\\n$ planfuzz check\\n'
  run_planfuzz check "$here" --engine "$engine" \${provider:+--provider "$source=$provider"} >"$tmp/last"
  checked=$?
  cat "$tmp/last"
  [ "$checked" -le 1 ] || stop "planfuzz check failed"
  printed "$1"
}`;

export const SERVING = `# The planfuzz_ types need planfuzz's test provider. A line on its input takes it to the next step.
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
      "${READY}"*) return ;;
      "# ${RECEIVED}"*) printf '%s\\n' "$line" | tee -a "$tmp/last" ;;
    esac
  done
  stop "the provider is not running. Install planfuzz, which needs Node.js 20.19 or later: in this script's folder, run ${INSTALL}"
}`;

export const WRAPPING = `# Keeps the last plan, and starts again with an empty state on the steps in twin/.
wrapped() {
  printf '\\n=== The same steps inside one more module ===\\n'
  mv "$tmp/verdict/plan.json" "$tmp/verdict/root-plan.json" || stop
  finish
  rm -f "$tmp/in" "$tmp/out"
  cd "$tmp" && rm -rf work && mkdir work && cd work || stop
  here=$top/twin
}`;

export const OVERRIDING = `# The provider is loaded through dev_overrides, which needs no init. To download it instead, run the steps by hand.
[ -f "$provider" ] || stop "give the path of the binary of $source as the second argument"
mkdir "$tmp/provider"
case $provider in /*) ;; *) provider=$start/$provider ;; esac
ln -s "$provider" "$tmp/provider/terraform-provider-\${source#*/}"
printf 'provider_installation {\\n dev_overrides {\\n  "%s" = "%s"\\n }\\n}\\n' "$source" "$tmp/provider" >"$tmp/cli.tfrc"`;

export const VERDICT = `verdict() {
  steps
  printf '\\n=== Result ===\\n\\n'
  story
  echo
  if shows; then
    printf '\\nTHE DEFECT SHOWS.\\n'
    exit 1
  fi
  [ "$status" -eq 0 ] || stop
  printf '\\nThe defect does not show.\\n'
}

"$engine" version || stop`;

/** A try that fails in another way may only have lost a race, so it ends nothing. */
export const REPEATING = `# Each try starts with no state. The output and the log are kept of the one that decides.
case $tries in *[!0-9]* | 0*) stop "TRIES must be a whole number from 1 on" ;; esac
try=0 result=0
while [ "$result" -ne 1 ] && [ $((try += 1)) -le "$tries" ]; do
  printf '=== Try %s of at most %s ===\\n' "$try" "$tries"
  (
    tmp=$tmp/try$try
    trap finish EXIT
    trap 'exit 125' HUP INT TERM
    mkdir "$tmp" "$tmp/work" "$tmp/verdict" && cd "$tmp/work" || stop
    [ -z "\${TF_LOG_PATH:-}" ] || TF_LOG_PATH=$tmp/log
    verdict
  ) >"$tmp/output$try" 2>&1
  case $? in
    0) [ "$result" -ne 0 ] || deciding=$try ;;
    1) result=1 deciding=$try ;;
    *) result=125 deciding=$try ;;
  esac
done
cat "$tmp/output$deciding"
[ ! -e "$tmp/try$deciding/log" ] || cat "$tmp/try$deciding/log" >>"$TF_LOG_PATH"
exit "$result"`;
