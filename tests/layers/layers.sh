# Each folder of C and of the Python package has a place in order.txt, and takes only from those before it.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
source=$1

# Every folder at the top of the list, so that a new sub-folder is noticed.
tops=$(sed 's/#.*//; s|[/ ].*||' "$here/order.txt" | sort -u)
for top in $tops; do
    (cd "$source" && find "$top" -type f -regex '.*\.\(c\|cc\|cu\|cuh\|h\|hpp\)')
done >files
(cd "$source" && find python/elemtune -name '*.py') >>files
tar -c -C "$source" -T files | tar -x

# Python's imports of the package's own modules, wherever they stand, written as includes.
imports() {
    grep '\.py$' files | xargs grep -HE '^ *(from|import) elemtune\>' | awk -F '[:, ]+' '
        FILENAME == "files" { known[$0]; next }
        {
            module = "python/" $3
            gsub(/\./, "/", module)
            for (i = 4; i <= NF + 1; i++) {
                path = (i > NF ? module : module "/" $i) ".py"
                if (path in known) print $1 ":#include \"" path "\""
            }
        }' files -
}

# An include is looked for as the compiler does: beside its file, and from three folders.
misplaced() {
    { xargs grep -H '^# *include' <files && imports; } | awk -F '[:"<>]' '
        function folder(path) { sub("/[^/]*$", "", path); return path }
        function layer(path) { return path in line ? line[path] : line[folder(path)] }
        FILENAME == "files" { known[$0]; if (!layer($0)) print $0 " has no place in order.txt"; next }
        FILENAME != "-" { for (i = split($0, names, " "); i > 0; i--) line[names[i]] = FNR; next }
        {
            for (i = split(folder($1) "/ include/ variants/", roots, " "); i >= 0; i--)
                if ((roots[i] $3) in known && layer(roots[i] $3) > layer($1))
                    print $1 " includes " $3
        }' order files -
    imports | sed 's/:#include "/ /; s/"//' | tsort 2>&1 >/dev/null | grep loop || true
    # The engine knows nothing of what it races, and the tuner and the gate nothing of each other.
    grep -rniE 'elt_(variant|op)\b|dtype|\btier|_tier|include "(runtime/[^b]|expr|variants)' support measure || true
    grep -rn 'include "tuner/' gate || true
}
sed '/^#/d' "$here/order.txt" >order
found=$(misplaced)
[ -z "$found" ] || fail "$found"

for folder in "$source"/*/; do
    name=$(basename "$folder")
    case $name in build* | tests) continue ;; esac
    [ -d "$name" ] || [ -z "$(find "$folder" -maxdepth 2 -name '*.c')" ] || fail "$name has no place in order.txt"
done

# The check can fail.
echo '#include "runtime/gpu/gpu.h"' >>runtime/dispatch/plan.c
echo '#include "math/real/exp.h"' >>variants/math/lanes.h
echo '#include "gate/output/output.h"' >>gate/verdict/estimate.c
echo 'elt_dtype dtype;' >>measure/race.c
echo 'from elemtune._calls import direct' >>python/elemtune/_arrays/results.py # also a cycle
mkdir gate/new && echo >gate/new/new.c && echo gate/new/new.c >>files
[ "$(misplaced | wc -l)" -eq 7 ] || fail "a misplaced file passed: $(misplaced)"
