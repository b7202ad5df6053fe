#!/usr/bin/env bash
# Prints the path of a Python that can build and test the package. If python3 lacks something, it makes build/venv.
set -euo pipefail
cd "$(dirname "$0")/.."

has_all='import importlib.util as u; assert all(map(u.find_spec, ["nanobind", "pandas", "pytest", "sklearn"]))'
for python in "$PWD/build/venv/bin/python" "$(command -v python3)"; do
  if "$python" -c "$has_all" 2>/dev/null; then echo "$python" && exit; fi
done
python3 -m venv build/venv >&2
build/venv/bin/pip install --quiet --no-compile nanobind pandas pytest scikit-learn >&2
echo "$PWD/build/venv/bin/python"
