# For tests that use the committed source from outside the checkout, and as a user who is not root.
. "$(dirname "$0")/../test.sh"
source=$1
revision=$(git -C "$source" rev-parse HEAD 2>/dev/null) || skip "this is not a git checkout"
git init -q clone
git -C clone pull -q --depth 1 "$source" "$revision"
export HOME="$work" XDG_DATA_HOME="$work/data" XDG_CACHE_HOME="$work/cache"

as_user() {
    [ "$(id -u)" -eq 0 ] || { "$@"; return; }
    chown -R nobody "$work"
    PATH=/usr/local/bin:/usr/bin:/bin setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
}
