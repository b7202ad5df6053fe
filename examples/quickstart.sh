#!/usr/bin/env bash
# Installs missing packages, builds the command, and computes a distance matrix. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install-packages.sh
cmake -S . -B build "$@"
cmake --build build --parallel "$(nproc)" --target hyperlz_cli
build/bin/hyperlz matrix examples/sample.fasta --float32
