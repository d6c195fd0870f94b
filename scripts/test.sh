#!/usr/bin/env bash
# Install everything at its tested version into .venv, and run the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
python3 -m venv .venv
.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
.venv/bin/python -m pytest "$@"
