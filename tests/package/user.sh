# For tests that use the committed source from outside the checkout, and as a user who is not root.
. "$(dirname "$0")/../test.sh"
source=$1
git -C "$source" archive --prefix=clone/ HEAD >source.tar 2>/dev/null || skip "this is not a git checkout"
export HOME="$work" XDG_DATA_HOME="$work/data" XDG_CACHE_HOME="$work/cache"

# A new repository, since the source may be shallow, and pip's partial clone of such a one never ends.
tar -xf source.tar
git init -q -b main clone
git -C clone add --force .
git -C clone -c user.name=test -c user.email=test@example.org commit -qm "The source"

as_user() {
    [ "$(id -u)" -eq 0 ] || { "$@"; return; }
    chown -R nobody "$work"
    PATH=/usr/local/bin:/usr/bin:/bin setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
}
