#!/usr/bin/env bash
# Prints a group as JSON. Once it has, the id is safe in a command, a branch's name or a prompt.
# Usage: group.sh ID
set -euo pipefail

if [[ ! $1 =~ ^group_[0-9a-f]{32}$ ]]; then
  echo "That is not a group's id, which is group_ and 32 hexadecimal digits." >&2
  exit 1
fi
bash "$(dirname "$0")/askback.sh" tools/call "{\"name\": \"get_feedback\", \"arguments\": {\"group\": \"$1\"}}" |
  jq .structuredContent.group
