name: CI
on: [push, pull_request]

jobs:
  ci:
    runs-on: ubuntu-24.04
    # The formatter and linter are Debian 12's. ThreadSanitizer needs to turn
    # address randomisation off.
    container:
      image: debian:12
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update && apt-get install -y git curl bzip2 ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run
