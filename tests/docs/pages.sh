#!/bin/sh
# The pages show the figures that docs/measurements.json gives, and their links lead somewhere.
# shellcheck source=tests/test.sh
. "$(dirname "$0")/../test.sh"
source=$1
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || skip "Python 3.11 is needed"

mkdir bench
cp -R "$source/README.md" "$source/docs" .
cp -R "$source/bench/peers" bench
is_up_to_date() { diff "$source/README.md" README.md && diff -r "$source/docs" docs; }

expect 0 bench/peers/run --pages
is_up_to_date || fail "a page differs from its data; run bench/peers/run --pages"

sed -i 's/"ratio": \([0-9]\)/"ratio": 1\1/' docs/measurements.json
expect 0 bench/peers/run --pages
for file in README.md docs/performance.md docs/in-cache.svg docs/numpy.md; do
    ! cmp -s "$source/$file" "$file" || fail "$file does not follow the data"
done

printf '<!-- figure: sine means -->\n<!-- end -->\n' >docs/new.md
expect 2 bench/peers/run --pages
shows "cannot fill 'sine means'"

anchors() { sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'; }

cd "$source"
for page in ./*.md docs/*.md; do
    for link in $(grep -oE '\]\([^): ]+\)' "$page" | tr -d ']()'); do
        file=${link%#*}
        file=$(dirname "$page")/${file:-$(basename "$page")}
        [ -e "$file" ] || fail "$page links to $link, which does not exist"
        case $link in
        *\#*) anchors "$file" | grep -qx -- "${link#*#}" || fail "$page links to $link, which is no heading" ;;
        esac
    done
done
