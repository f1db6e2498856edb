#!/usr/bin/env bash
# Backs up a folder.

set -euo pipefail

source ./config.sh
. ./colours.sh

readonly KEEP_DAYS=30
TARGET="/var/backups"

# Packs a folder into an archive.
archive() {
  local folder="$1"
  tar -czf "$TARGET/$(date +%F).tgz" "$folder"
}

function _prune {
  find "$TARGET" -mtime "+$KEEP_DAYS" -delete
}

log::warn() { echo "$1" >&2; }

for folder in "$@"; do
  archive "$folder"
done
_prune
