#!/bin/sh
# Runs a test in a sanitized build, and fails it if any of its processes had a finding. Reports go to
# files, since a test may discard a child's output, or expect the child to fail.
reports=$(mktemp -d) || exit 1
trap 'rm -rf "$reports"' EXIT
# Drivers keep memory until the process ends, so leaks are not looked for.
export ASAN_OPTIONS="detect_leaks=0:verify_asan_link_order=0:log_path=$reports/report:${ASAN_OPTIONS:-}"
export UBSAN_OPTIONS="print_stacktrace=1:log_path=$reports/report:${UBSAN_OPTIONS:-}"
export SANITIZED=1 # for the specs

"$@"
status=$?
if grep -rqE 'ERROR: |runtime error: |CHECK failed' "$reports"; then
  echo "The sanitizers reported:"
  cat "$reports"/*
  exit 1
fi
exit "$status"
