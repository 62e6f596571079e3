import { wrappedEngine } from "../engine/machine.js";

// Real releases with one fault planted. Each gives the path of a script.

/** What `command` prints goes through a `sed` script. */
export const editingOutput = (command: string, edit: string): Promise<string> =>
  wrappedEngine(`if [ "$1" = ${command} ]; then
    out=$("$real" "$@"); code=$?; printf '%s\\n' "$out" | sed -E '${edit}'; exit $code
  fi`);

/** The state that an apply leaves goes through a `sed` script. */
export const editingState = (edit: string, release?: string): Promise<string> =>
  wrappedEngine(
    `if [ "$1" = apply ]; then
    "$real" "$@"; code=$?; state=$(sed -E '${edit}' terraform.tfstate); printf '%s' "$state" >terraform.tfstate; exit $code
  fi`,
    undefined,
    release,
  );

/** It reads each file of the configuration through a `sed` script, where a shell condition holds. */
export const misreading = (edit: string, when: string = "true"): Promise<string> =>
  wrappedEngine(`if [ "$1" = plan ] && ${when}; then
    files=$(ls ./*.tf ./*planfuzz_case/*/*/*.tf 2>/dev/null); sed -i.kept -E '${edit}' $files
    "$real" "$@"; code=$?; for file in $files; do mv "$file.kept" "$file"; done; exit $code
  fi`);

/** It prints `stderr` and fails, where a shell condition holds. */
export const failing = (when: string, stderr: string): Promise<string> =>
  wrappedEngine(`if ${when}; then printf '%s\\n' '${stderr}' >&2; exit 1; fi`);

/** A condition: the state has an object of the type `planfuzz_thing`. */
export const HAS_THING = "grep -qs planfuzz_thing terraform.tfstate";
