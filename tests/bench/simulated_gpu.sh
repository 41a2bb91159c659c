#!/usr/bin/env bash
# The timer's targets on every profile of the simulated GPU: the tests' own spec, at full size.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

need_packages "${build_packages[@]}" "${test_packages[@]}"
build "$root" test build
cd "$root"
FULL=1 exec lua5.4 "$(command -v busted)" --lpath=./?.lua tests/simulated_gpu/targets_spec.lua "$@"
