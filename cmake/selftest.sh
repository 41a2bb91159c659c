#!/bin/sh
# Runs framegate's own GPU tests on this machine and measures its timer. Saves the results, and a
# short report in machine.md.
set -eu
here=$(dirname "$(readlink -f "$0")")
framegate="$here/@bin_from_selftest@/framegate"

case ${1:-} in
  "" | -*)
    echo "usage: $0 FOLDER [options of framegate test]" >&2
    exit 2
    ;;
esac
mkdir -p "$1" || exit 2
out=$(readlink -f "$1")
shift

# The other benchmarks take long, so they are offered only to a command that chooses its tests.
benchmarks=bench/machine.lua
also_vulkan=yes
for option in "$@"; do
  case $option in --filter* | --test* | --tag*) benchmarks='bench/*.lua' ;; esac
  case $option in --filter* | --test* | --tag* | --api*) also_vulkan= ;; esac
done

# From here, tests have the same names on every machine.
cd "$here"
: >"$out/machine.md" || exit 2
status=0
# shellcheck disable=SC2086 # a pattern
"$framegate" test gpu $benchmarks --out "$out" "$@" || status=$?

rm -f "$out/vulkan/results.json"
if [ -n "$also_vulkan" ] && "$framegate" devices --api vulkan >/dev/null 2>&1; then
  on_vulkan=0
  "$framegate" test gpu --api vulkan --out "$out/vulkan" "$@" || on_vulkan=$?
  [ "$status" -ne 0 ] || status=$on_vulkan
fi

# Results that are older than the empty report are those of an earlier run.
if [ -z "$(find "$out/results.json" -newer "$out/machine.md" 2>/dev/null)" ]; then
  rm "$out/machine.md"
elif said=$(RESULTS=$out "$framegate" test bench/support/machine_report.lua 2>&1); then
  echo "The report to share is $out/machine.md"
else
  echo "$said" >&2
  status=2
fi
exit $status
