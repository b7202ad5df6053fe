#!/usr/bin/env bash
# Installs missing packages, builds everything, and runs the tests. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install-packages.sh liblbfgs-dev libgsl-dev libopenmpi-dev openmpi-bin
cmake -S . -B build "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure
