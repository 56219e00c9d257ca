#!/usr/bin/env bash
# tools/site.sh: builds build-web/site/, which holds the course, the tour and the playground.
set -euo pipefail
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
mkdir -p build-web/site
node build-web/write_course.js build-web/site
node "$web/bundle.js" build-web build-web/site
echo "Wrote the site. Open build-web/site/index.html"
