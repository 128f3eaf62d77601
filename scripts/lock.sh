#!/bin/sh
# Rewrite the lock files from pyproject.toml. Needs uv; add --upgrade for newer versions.
set -e
cd "$(dirname -- "$0")/.."
compile="uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate --no-header"
$compile -o requirements/run.txt "$@"
$compile -o requirements/dev.txt --all-extras --group dev -c requirements/run.txt "$@"
