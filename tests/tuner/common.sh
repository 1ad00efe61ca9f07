# For tests of the commands, which are given the program and the plugin of rivals.c.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
elemtune=$1 plugin=$2
export XDG_DATA_HOME="$work/data" RIVALS="first:quick second:quick"

# One core and small arrays keep the tests short, and their tables the same from run to run.
export HWLOC_SYNTHETIC="core:1 pu:1"
small="--plugin $plugin --dtype f32 --memory 1"

tune() { "$elemtune" tune $small "$@"; }

# serves TABLE OP VARIANT SOURCE: what a program would run on a long array.
serves() {
    expect 0 env ELEMTUNE_TABLE="$1" "$elemtune" explain --plugin "$plugin" "$2" f32 100000 --json
    shows "\"variant\": \"$3\""
    shows "\"source\": \"$4\""
}

entry() { grep -F "\"op\":\"$2\"" "$1" | sed 's/,$//'; }

wait_for() {
    deadline=$(($(date +%s) + 90))
    until "$@" >/dev/null 2>&1; do
        [ "$(date +%s)" -lt $deadline ] || fail "gave up waiting for: $*"
        sleep 0.1
    done
}
