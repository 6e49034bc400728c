#!/bin/bash
# Scores each library of Jdoctor's labels with weights that never saw it, in any version.
# Run it from the project's root, and give it the labels, in the format of docs/reference/javadoc.md.
set -euo pipefail

weights=$(mktemp)
trap 'rm -f "$weights"' EXIT
for pair in "commons-collections4 gs-core" "commons-math3 jgrapht"; do
  read -ra libraries <<<"$pair"
  "${MANTIC:-target/release/mantic}" train labels --partial "$1" "${libraries[@]/#/--without=}" --output "$weights" >&2
  for library in "${libraries[@]}"; do
    benchmarks/docs/accuracy.py "$1" --only "$library" -- --weights "$weights"
  done
done
