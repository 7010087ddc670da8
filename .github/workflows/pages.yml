# Saves the live market and publishes the web page. In the repository's settings, set the source
# of Pages to GitHub Actions.
name: pages
on:
  schedule:
    - cron: "17 */3 * * *"
  push:
    branches: [main]
  workflow_dispatch:
permissions: {}
concurrency: {group: pages}
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions: {contents: read, pages: read}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - id: pages
        uses: actions/configure-pages@v5
      - name: Save the market, or keep the last good snapshot
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: |
          make .venv/.runtime
          .venv/bin/python web/market.py "$SITE" "$RUNNER_TEMP/market.json"
      - name: Build the site
        run: make site MARKET="$RUNNER_TEMP/market.json"
      - uses: actions/upload-pages-artifact@v3
        with: {path: web/dist}
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
