#!/bin/sh
# Build the wheel, install it in a clean environment outside the checkout, and run it there.
# Needs the checkout's .venv, which packaging/start.py makes.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

.venv/bin/python -m venv "$scratch/env"
"$scratch/env/bin/pip" wheel --quiet --no-deps --wheel-dir "$scratch" .
"$scratch/env/bin/pip" install --quiet --only-binary :all: --no-binary PyMaxflow "$scratch"/greenroom-*.whl
.venv/bin/python packaging/check_install.py "$scratch/env/bin/greenroom"
