name: kind

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      - uses: azure/setup-helm@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - name: Allow the file watches that seven nodes need
        run: sudo sysctl fs.inotify.max_user_instances=1024 fs.inotify.max_user_watches=1048576
      - run: mvn -B verify
      - run: e2e/run --kind
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs
          path: e2e/target/logs
          if-no-files-found: ignore
