# Each folder includes only from itself and from those before it in its list.
. "$(dirname "$0")/../test.sh"
source=$1

# upward_includes ROOT PREFIX FOLDER...
upward_includes() {
    root=$1 prefix=$2 allowed=
    shift 2
    for folder; do
        allowed="$allowed${allowed:+|}$folder"
        grep -rnE "^#include \"$prefix($(echo "$@" | tr ' ' '|'))/" "$root/$prefix$folder" |
            grep -vE "#include \"$prefix($allowed)/" || true
    done
}

layers="base convert registry table arrays dispatch gpu api"
# shellcheck disable=SC2086
check() {
    upward_includes "$1" runtime/ $layers
    upward_includes "$1" "" variants runtime expr support measure cells verify tuner gate cli bench
}

found=$(check "$source")
[ -z "$found" ] || fail "these includes point upward: $found"
for folder in "$source"/runtime/*/; do
    echo " $layers " | grep -qF " $(basename "$folder") " || fail "$folder has no place in the list"
done

# The check can fail.
for folder in variants runtime expr support measure cells verify tuner gate cli bench; do cp -r "$source/$folder" .; done
echo '#include "runtime/gpu/gpu.h"' >>runtime/dispatch/plan.c
echo '#include "cli/options.h"' >>measure/stats.c
[ "$(check . | wc -l)" -eq 2 ] || fail "an upward include passed"
