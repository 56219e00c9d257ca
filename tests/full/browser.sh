#!/usr/bin/env bash
# The pages in headless Chromium: every lesson, odd scripts, and a live cluster
set -euo pipefail

tools/packages.sh chromium fonts-dejavu-core kcat java
npm ci --silent --prefix tests/browser
node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.js
