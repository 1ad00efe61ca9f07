name: Performance

on: pull_request

permissions:
  contents: read

concurrency:
  group: performance-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # HEAD is the pull request merged into its target, and HEAD^ is the target.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2

      - name: Install the build's dependencies
        run: tools/install-packages build

      - name: Compare with the target branch
        run: |
          status=0
          tools/compare-revisions HEAD^ HEAD --markdown "$GITHUB_STEP_SUMMARY" \
            --json comparison.json --junit comparison.xml || status=$?
          if [ "$status" = 3 ]; then
            echo "::warning::This runner was too noisy for a verdict; run the job again."
            exit 0
          fi
          exit "$status"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: comparison.*
