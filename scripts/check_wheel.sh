#!/usr/bin/env bash
# Build the wheel and try it as a new user would: the base install, outside the checkout, with the newest
# dependencies that it allows.
# PYTHON names another interpreter to try.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv env
env/bin/python -m pip wheel --quiet --no-deps --wheel-dir . "$checkout"
env/bin/python -m pip install --quiet gazeline-*.whl
env/bin/gazeline demo
env/bin/gazeline models >/dev/null
env/bin/python -c "import importlib.util as u; assert not u.find_spec('torch'), 'the base install has torch'"
refusal=$(env/bin/gazeline train store --network lenet -o run 2>&1 || true)
[[ $refusal == *'`train` extra'* ]] || { echo "train does not name its extra: $refusal"; exit 1; }

size_mb=$(($(du -sk env | cut -f1) * 1024 / 1000000))
echo "the base install takes $size_mb MB"
[ "$size_mb" -lt 700 ]
