#!/usr/bin/env bash
# Installs whichever of the Debian or Ubuntu packages that the build needs, and of any named, are missing.
# The compiler and CMake are not among them, since the distributions' are too old.
set -euo pipefail

missing=()
for package in make git zlib1g-dev libarchive-dev libsimdjson-dev libeigen3-dev libcli11-dev doctest-dev libbenchmark-dev libdivsufsort-dev "$@"; do
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update
"${as_root[@]}" apt-get install -y --no-install-recommends "${missing[@]}"
