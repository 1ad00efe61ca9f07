#!/bin/sh
# tools/compare-revisions, in a small repository whose "build" links to libraries built already.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/support.sh"
script=$2 library=$3 altered=$4
command -v git || skip "git is needed"

export GIT_CONFIG_GLOBAL=/dev/null
git init --quiet
mkdir tools && cp "$script" tools

# commit TAG LIBRARY
commit() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(stand_in NONE)
add_custom_target(elemtune COMMAND mkdir lib COMMAND cp "$2" lib/libelemtune.so)
add_custom_target(elemtune_command COMMAND mkdir bin COMMAND ln -s "$elemtune" bin/elemtune)
END
    git add CMakeLists.txt
    git -c user.name=test -c user.email=test@example.invalid commit --quiet --message "$1"
    git tag "$1"
}
commit good "$library"
commit spoilt "$altered"
commit broken missing.so

export ALTER="exp2 f32 scalar spoil" ELEMTUNE_ISA=scalar
expect 1 tools/compare-revisions good spoilt --op exp2 --dtype f32 --threshold 1e9 --junit out.xml
matches '^exp2 f32 n=2048 +less accurate'
grep -q '<failure' out.xml
expect 0 tools/compare-revisions spoilt good --op exp2 --dtype f32 --threshold 1e9
expect 2 tools/compare-revisions broken good
matches 'does not build'
expect 2 tools/compare-revisions good nowhere
matches "'nowhere' is not a commit"
