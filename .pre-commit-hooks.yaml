- id: planfuzz
  name: planfuzz
  description: Fuzz the modules that a commit changes, and fail on what it breaks
  entry: planfuzz run --modules . --changed HEAD --baseline HEAD --simulate --time 1m
  language: node
  files: \.(tf|tofu)(\.json)?$
  pass_filenames: false
  require_serial: true
