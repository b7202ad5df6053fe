#!/usr/bin/env bash
# Installs missing packages, builds everything, and runs the tests. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install-packages.sh liblbfgs-dev libgsl-dev libopenmpi-dev openmpi-bin python3-dev python3-venv
python=$(tests/find-python.sh)
cmake -S . -B build -DHYPERLZ_BUILD_PYTHON=ON -DPython_EXECUTABLE="$python" "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure
