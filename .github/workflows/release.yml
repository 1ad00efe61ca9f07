name: Release

# A tag publishes. A run that is started by hand only builds and tests.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep -F "project(elemtune VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt

      - uses: mamba-org/setup-micromamba@v2

      - name: Build the source archive and the wheel
        run: |
          pipx run build --sdist
          packaging/build-wheel dist
          pipx run twine check --strict dist/*

      - name: Test the wheel
        run: sh "$PWD/tests/package/wheel.sh" "$PWD" dist/*.whl

      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  oldest-glibc:
    needs: build
    runs-on: ubuntu-24.04
    container: almalinux:8
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist/

      - name: Tune with the wheel
        run: |
          dnf install -y python3.11 gcc make cmake pkgconf-pkg-config
          sh tests/package/pip_user.sh python3.11 "$PWD"/dist/*.whl

  publish:
    needs: oldest-glibc
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write # PyPI trusts this workflow, so there is no secret to keep
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist/

      - uses: pypa/gh-action-pypi-publish@release/v1
