# Save as .github/workflows/mantic.yml. Replace OWNER by where mantic is, and REF by a release or its commit.
name: mantic
on:
  pull_request:
  # A pull request can use the cache of its target branch, but not that of another pull request.
  push:
    branches: [main]

# An earlier run must not finish last, and overwrite the comment.
concurrency:
  group: mantic-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write
  # These two are for code scanning alone.
  actions: read
  security-events: write

jobs:
  behaviour:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - id: mantic
        uses: OWNER/mantic@REF
        with:
          arguments: diff HEAD~1 HEAD --time 5m
          fail-on: exhausted
      - if: ${{ !cancelled() && steps.mantic.outputs.sarif }}
        uses: actions/upload-artifact@v7
        with:
          name: mantic
          path: ${{ steps.mantic.outputs.reports }}
      # A private repository needs a licence for code scanning. If yours has one, remove the last condition.
      - if: ${{ !cancelled() && steps.mantic.outputs.sarif && !github.event.repository.private }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.mantic.outputs.sarif }}
