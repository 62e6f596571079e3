name: planfuzz
description: Fuzz Terraform or OpenTofu every night, or a module in each pull request, and fail only on something new

inputs:
  phase:
    description: "`fuzz` in each job of the matrix, then `merge` in one job after them. Or `module`, by itself"
    required: true
  module:
    description: "For `module`: the module's folder, in which `init` has run"
    default: "."
  modules:
    description: "For `module`, in place of that: a folder of modules. On a pull request, only those that it touches are checked"
  upgrade-from:
    description: "For `module`: a Git ref or a folder, from which an upgrade must destroy nothing"
  baseline:
    description: "For `fuzz` and `module`: fail only on what this doesn't have. Default for a module: the pull request's base, or `none`"
  engine:
    description: "For `fuzz` and `module`: this job's engine, as a release such as tofu@default, a name on PATH or a path"
    default: tofu@default
  engines:
    description: "For `merge`: every engine of the matrix, with spaces between, so that one that left no result is missed"
    default: tofu@default
  shard:
    description: "For `fuzz`: this job's shard, counted from 1"
    default: "1"
  shards:
    description: How many shards each engine has
    default: "1"
  time:
    description: "How long each shard or a module is fuzzed. Default: 10m, or 1m for a module, unless `cases` is given"
  cases:
    description: "For `fuzz`: how many cases an engine's shards divide"
  seed:
    description: "For `fuzz` and `module`. Default: the id of the workflow run"
  corpus:
    description: "For `fuzz` and `module`: the folder of corpus files"
    default: corpus/cases
  replay:
    description: "For `fuzz`: a folder of corpus files to replay. Default: the whole corpus, with the shipped defects"
  args:
    description: "For `fuzz` and `module`: more arguments for `run` and `replay`, one a line, such as --features=core"
  include-sensitive:
    description: "`true` keeps the details of sensitive-hidden findings in the log, the summary and the uploads"
    default: "false"
  name:
    description: Starts the names of the artifacts. Two nights in one workflow need one each
    default: planfuzz

runs:
  using: composite
  steps:
    - id: source
      name: Find Node
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/night" source'

    - id: built
      uses: actions/cache@v5
      with:
        path: |
          ${{ steps.source.outputs.home }}/dist
          ${{ steps.source.outputs.home }}/node_modules
        key: planfuzz-build-${{ runner.os }}-${{ steps.source.outputs.digest }}

    - if: steps.built.outputs.cache-hit != 'true'
      name: Build planfuzz
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/night" build'

    - if: inputs.phase == 'merge'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.name }}-part-*
        path: ${{ inputs.name }}-parts
        merge-multiple: true

    - if: inputs.phase != 'module'
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.name }}-pending
        key: ${{ inputs.name }}-pending-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-pending-

    - id: night
      name: Fuzz or merge
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/night" "$PHASE"'
      env:
        PHASE: ${{ inputs.phase }}
        MODULE: ${{ inputs.module }}
        MODULES: ${{ inputs.modules }}
        UPGRADE_FROM: ${{ inputs.upgrade-from }}
        BASELINE: ${{ inputs.baseline }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
        ENGINE: ${{ inputs.engine }}
        ENGINES: ${{ inputs.engines }}
        SHARD: ${{ inputs.shard }}
        SHARDS: ${{ inputs.shards }}
        TIME: ${{ inputs.time }}
        CASES: ${{ inputs.cases }}
        SEED: ${{ inputs.seed }}
        CORPUS: ${{ inputs.corpus }}
        REPLAY: ${{ inputs.replay }}
        ARGS: ${{ inputs.args }}
        INCLUDE_SENSITIVE: ${{ inputs.include-sensitive }}
        NAME: ${{ inputs.name }}

    - if: always() && inputs.phase == 'merge'
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.name }}-pending
        key: ${{ inputs.name }}-pending-${{ github.run_id }}-${{ github.run_attempt }}

    - if: always() && inputs.phase == 'fuzz'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-part-${{ steps.night.outputs.part }}
        path: ${{ inputs.name }}-parts
        overwrite: true
        retention-days: 7

    - if: always() && inputs.phase != 'fuzz'
      uses: actions/upload-artifact@v7
      with:
        # Each job of a matrix has a report of its own.
        name: ${{ inputs.name }}-report${{ strategy.job-total > 1 && format('-{0}', strategy.job-index) || '' }}
        path: ${{ inputs.name }}-report
        overwrite: true
