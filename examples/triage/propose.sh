#!/usr/bin/env bash
# Opens an agent's draft as a draft pull request, and makes that its group's `fix_url`.
# Strangers' reports steered the agent, so its patch and its words are only ever data here.
# Usage: propose.sh GROUP BRANCH [ISSUE], with `patch` and `about.json` in $RUNNER_TEMP/draft
set -euo pipefail

group=$1 branch=$2 issue=${3:-}
draft=$RUNNER_TEMP/draft

fail() {
  echo "$1" >&2
  exit 1
}

# Fails, before anything is pushed, unless it is a group that this key may see.
bash "$(dirname "$0")/group.sh" "$group" >/dev/null

# With no backtick it cannot close the fence. Bots find a mention or an issue's number even there.
jq --raw-output '.account[:4000] | gsub("`"; "ˋ") | gsub("@"; "＠") | gsub("#"; "＃") |
  "An agent wrote this from reports by strangers. Read it before you run it.\n\n```text\n\(.)\n```"' \
  "$draft/about.json" | tee --append "$GITHUB_STEP_SUMMARY" >"$RUNNER_TEMP/body"
[ -z "$issue" ] || printf '\nCloses #%d\n' "$issue" >>"$RUNNER_TEMP/body"

[ -s "$draft/patch" ] || fail "The agent changed nothing. The run's summary has its account."
# To the index alone, so that no file that this job runs can change.
git apply --cached --whitespace=nowarn "$draft/patch"
git diff --cached --quiet -- .github .claude .mcp.json || fail "The draft changes the automation."

title="Fix agent feedback $group"
git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
  commit --quiet --message "$title"
git push --quiet origin "HEAD:refs/heads/$branch"
url=$(gh pr create --draft --head "$branch" --title "$title" --body-file "$RUNNER_TEMP/body")
echo "$url"

call=$(jq --null-input --arg group "$group" --arg fix_url "$url" \
  '{name: "update_feedback", arguments: {$group, $fix_url}}')
bash "$(dirname "$0")/askback.sh" tools/call "$call" >/dev/null
