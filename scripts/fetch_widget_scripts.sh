#!/usr/bin/env bash
# Fetch with npm the scripts that a published page would take from a CDN, for the browser tests.
set -euo pipefail
folder=${1:-$(dirname "$0")/../.widget_cache}
mkdir -p "$folder"
cd "$folder"

manager=$(npm pack --silent @jupyter-widgets/html-manager@1.0.15)
loader=$(npm pack --silent requirejs@2.3.8)
tar -xzf "$manager" --strip-components=2 package/dist
tar -xzf "$loader" --strip-components=1 package/require.js
rm "$manager" "$loader"
