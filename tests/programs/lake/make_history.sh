#!/bin/sh
# Makes the repository of docs/walkthrough.md in a new folder: `main`, and a branch of five commits,
# one of which makes the water slower.
set -eu
here=$(dirname "$0")
mkdir "$1"
cp -r "$here/engine.c" "$here/Makefile" "$here/shaders" "$here/perf" "$1"
cd "$1"

# With fixed dates, the commits have the same ids every time.
export GIT_AUTHOR_DATE=2025-01-01T12:00Z GIT_COMMITTER_DATE=2025-01-01T12:00Z
save() {
  git add -A
  git -c user.name=lake -c user.email=lake@example.org -c commit.gpgSign=false commit -q -m "$1"
}
change() {
  sed -i "$2" "$1"
  save "$3"
}

git init -q -b main
echo build >.gitignore
save "Draw a lake"
git checkout -q -b evening
change shaders/sky.frag 's/1.0, 0.7, 0.45/1.0, 0.68, 0.44/' "Warm the horizon"
change engine.c 's/FRAMES = 10000/FRAMES = 20000/' "Play for longer"
change shaders/water.frag 's/WAVES = 6/WAVES = 24/' "Polish the lake"
change engine.c 's/%s failed/%s has failed/' "Reword an error"
change Makefile 's/-O2/-O2 -Wall/' "Turn on warnings"
