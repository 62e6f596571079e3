name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: "The seed of a night to repeat. Default: a fresh one"

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        engine: [tofu@latest, terraform@latest]
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./
        with:
          phase: fuzz
          engine: ${{ matrix.engine }}
          shard: ${{ matrix.shard }}
          shards: 4
          time: 30m
          seed: ${{ inputs.seed }}

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./
        with:
          phase: merge
          engines: tofu@latest terraform@latest
          shards: 4
