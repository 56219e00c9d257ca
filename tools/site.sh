#!/usr/bin/env bash
# tools/site.sh [COURSE]: builds build-web/site/, which holds a course, the tour and the playground.
#
# COURSE is a folder with a course.txt. Without it, the course is ours.
set -euo pipefail
course=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."

if ! command -v emcc >/dev/null; then
  emscripten=$PWD/build-tools/emscripten
  if [[ ! -x $emscripten/bin/emcc ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "The site needs Emscripten 4. Put its emcc on the PATH, or micromamba, which installs it." >&2
      exit 1
    fi
    micromamba create --yes --quiet --prefix "$emscripten" --channel conda-forge emscripten=4.0.9 >&2
  fi
  PATH=$emscripten/bin:$PATH # It brings Node too.
fi
if ! command -v npm >/dev/null; then
  echo "The site needs Node 20 or later, with npm, on the PATH." >&2
  exit 1
fi
tools/packages.sh headers

emcmake cmake --preset web --log-level=WARNING >/dev/null
ninja -C build-web >&2

web=scenarios/web/playground
npm ci --silent --prefix "$web"
rm -rf build-web/site
mkdir build-web/site
node build-web/write_course.js build-web/site build-web/own_lessons.json ${course:+"$course"}
node "$web/bundle.js" build-web build-web/site
echo "Wrote the site. Open build-web/site/index.html"
