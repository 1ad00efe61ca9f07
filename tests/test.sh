# For shell tests: stops at the first failure, and works in a folder that is removed afterwards.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# expect STATUS COMMAND...: runs it, and keeps all that it prints for `shows` and `lacks`.
expect() {
    wanted=$1
    shift
    status=0
    "$@" >"$work/printed" 2>&1 || status=$?
    [ "$status" -eq "$wanted" ] || fail "'$*' exited $status, not $wanted: $(cat "$work/printed")"
}

shows() { grep -qF -- "$1" "$work/printed" || fail "no '$1' in: $(cat "$work/printed")"; }
lacks() { ! grep -qF -- "$1" "$work/printed" || fail "'$1' in: $(cat "$work/printed")"; }
