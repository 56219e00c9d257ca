#!/usr/bin/env bash
# The pages in headless Chromium: every lesson, odd scripts, and a live cluster. The player in Firefox too
set -euo pipefail

tools/packages.sh chromium firefox-esr fonts-dejavu-core kcat java
npm ci --silent --prefix tests/browser
node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.js
TEST_BROWSER=firefox node --test --test-reporter=spec --test-concurrency=2 tests/browser/{player,screens}.test.js
