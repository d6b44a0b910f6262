name: Triage feedback

on:
  schedule:
    - cron: "17 6 * * 1-5"
  workflow_dispatch:

permissions: {}
concurrency: triage

defaults:
  run:
    shell: bash

env:
  ASKBACK_URL: ${{ vars.ASKBACK_URL }}

jobs:
  # It reads what strangers wrote, so it cannot write to the repository.
  draft:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      drafted: ${{ steps.patch.outputs.drafted }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: install
        run: npm install --global @anthropic-ai/claude-code@2.1.358

      - id: prompt
        env:
          ASKBACK_KEY: ${{ secrets.ASKBACK_KEY }}
        run: |
          bash .github/triage/askback.sh prompts/get '{"name": "triage_feedback"}' |
            jq --raw-output '.messages[].content.text' > "$RUNNER_TEMP/prompt"
          cat >> "$RUNNER_TEMP/prompt" <<'END'

          In this run, draft one fix only, by editing the files here: for the highest open group
          that has no `fix_url`. Leave `fix_url` alone, since a later step opens the pull request
          and sets it. Give that group's id and a short account of the fix, or empty strings for none.
          END

      # Whatever is not allowed here is refused, including reads outside the checkout.
      # The repository's settings are left out, since their hooks could run what the agent wrote.
      - id: agent
        env:
          ASKBACK_KEY: ${{ secrets.ASKBACK_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          mkdir "$RUNNER_TEMP/draft"
          claude --print --max-turns 80 --max-budget-usd 5 \
            --strict-mcp-config --mcp-config .github/triage/mcp.json \
            --setting-sources user --permission-mode dontAsk \
            --tools Read,Glob,Grep,Edit,Write \
            --allowedTools 'Edit(./**)' mcp__askback \
            --disallowedTools 'Read(//proc/**)' 'Edit(./.git/**)' 'Edit(./.github/**)' 'Edit(./.claude/**)' \
            --output-format json \
            --json-schema '{"type": "object", "properties": {"group": {"type": "string"}, "account": {"type": "string"}}, "required": ["group", "account"]}' \
            < "$RUNNER_TEMP/prompt" |
            jq --exit-status .structured_output > "$RUNNER_TEMP/draft/about.json"

      - id: patch
        run: |
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/draft/patch"
          if [ -s "$RUNNER_TEMP/draft/patch" ]; then echo drafted=true >> "$GITHUB_OUTPUT"; fi
      - if: steps.patch.outputs.drafted
        uses: actions/upload-artifact@v4
        with:
          name: draft
          path: ${{ runner.temp }}/draft
          retention-days: 1

  # It can write to the repository, so it treats the draft as data.
  propose:
    needs: draft
    if: needs.draft.outputs.drafted
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: draft
          path: ${{ runner.temp }}/draft
      - env:
          ASKBACK_KEY: ${{ secrets.ASKBACK_KEY }}
          GH_TOKEN: ${{ github.token }}
        run: |
          group=$(jq --raw-output .group "$RUNNER_TEMP/draft/about.json")
          bash .github/triage/propose.sh "$group" "triage/$GITHUB_RUN_ID"
