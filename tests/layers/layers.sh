# Each folder of C has a place in order.txt, and includes only from those before it.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
source=$1

# Every folder at the top of the list, so that a new sub-folder is noticed.
tops=$(sed 's/#.*//; s|[/ ].*||' "$here/order.txt" | sort -u)
for top in $tops; do
    (cd "$source" && find "$top" -type f -regex '.*\.\(c\|cc\|cu\|cuh\|h\|hpp\)')
done >files
tar -c -C "$source" -T files | tar -x

# An include is looked for as the compiler does: beside its file, and from three folders.
misplaced() {
    xargs grep -H '^# *include' <files | awk -F '[:"<>]' '
        function folder(path) { sub("/[^/]*$", "", path); return path }
        function layer(path) { return path in line ? line[path] : line[folder(path)] }
        FILENAME == "files" { known[$0]; if (!layer($0)) print $0 " has no place in order.txt"; next }
        FILENAME != "-" { for (i = split($0, names, " "); i > 0; i--) line[names[i]] = FNR; next }
        {
            for (i = split(folder($1) "/ include/ variants/", roots, " "); i >= 0; i--)
                if ((roots[i] $3) in known && layer(roots[i] $3) > layer($1))
                    print $1 " includes " $3
        }' order files -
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
mkdir gate/new && echo >gate/new/new.c && echo gate/new/new.c >>files
[ "$(misplaced | wc -l)" -eq 5 ] || fail "a misplaced file passed: $(misplaced)"
