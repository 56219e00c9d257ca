#!/usr/bin/env bash
# The site: WebAssembly writes the same bytes as the program, and the playground works in two browsers
set -euo pipefail

tools/site.sh
tools/packages.sh chromium firefox-esr fonts-dejavu-core
npm ci --silent --prefix tests/browser
node --test --test-concurrency=2 --test-reporter=spec tests/browser/playground/*.test.js
TEST_BROWSER=firefox node --test --test-reporter=spec tests/browser/playground/editing.test.js
