# shellcheck shell=sh
# For the scripts here, whose first argument is the command.
# shellcheck source=tests/test.sh
. "$(dirname "$0")/../test.sh"
elemtune=$1

# compare STATUS ARGUMENT...
compare() {
    code=$1
    shift
    expect "$code" "$elemtune" compare "$@"
}

matches() { grep -Eq -- "$1" printed || fail "nothing matches '$1' in: $(cat printed)"; }
misses() { ! grep -Eq -- "$1" printed || fail "something matches '$1' in: $(cat printed)"; }
