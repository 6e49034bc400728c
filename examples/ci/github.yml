# Save as .github/workflows/mantic.yml. Replace OWNER and REF by where mantic is, and by a commit of it.
name: mantic
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  behaviour:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - id: mantic
        uses: OWNER/mantic@REF
        with:
          arguments: diff HEAD~1 HEAD --time 5m
          fail-on: exhausted
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: mantic
          path: ${{ steps.mantic.outputs.reports }}
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.mantic.outputs.reports }}/mantic.sarif
