#!/bin/bash
# Trains the transformer on each of three base models, and prints its accuracy on the libraries that were held out.
# Run it from the project's root. Arguments go to `mantic train`.
set -euo pipefail

weights=$(mktemp)
trap 'rm -f "$weights"' EXIT
for base in sentence-transformers/all-MiniLM-L6-v2 cross-encoder/ms-marco-MiniLM-L6-v2 intfloat/e5-small-v2; do
  echo "$base"
  "${MANTIC:-target/release/mantic}" train labels --base-model "$base" --output "$weights" "$@"
done
