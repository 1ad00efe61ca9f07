# Runs what the README and the docs show. Blocks marked c are compiled, and run if they have a main.
# In blocks marked console each "$ " line is run. Commands too long to run stand in sh blocks, and
# their options are checked against --help.
. "$(dirname "$0")/../package/install.sh"
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name elemtune.pc)")
LD_LIBRARY_PATH=$(dirname "$PKG_CONFIG_PATH")
export PKG_CONFIG_PATH LD_LIBRARY_PATH

mkdir blocks
awk '/^```/ { file = !file && length($0) > 3 ? sprintf("blocks/%03d.%s", ++n, substr($0, 4)) : ""; next }
     file { print >file }' "$source/README.md" "$source"/docs/*.md

for block in blocks/*.c; do
    if grep -q '^int main' "$block"; then
        cp "$block" main.c
        expect 0 cc -Wall -Werror main.c $(pkg-config --cflags --libs elemtune) -o example
        expect 0 ./example
    else
        expect 0 cc -Wall -Werror -fsyntax-only "$block" $(pkg-config --cflags elemtune)
    fi
done

sed -n 's/^\$ //p' blocks/*.console >commands
[ -s commands ] || fail "no console examples"
while read -r command; do
    expect 0 sh -c "$command" </dev/null
done <commands

grep -hoE 'elemtune [a-z]+ [^`|#;]*--[^`|#;]*' "$source/README.md" "$source"/docs/*.md >mentions
while read -r _ command arguments; do
    expect 0 elemtune "$command" --help
    for option in $(echo "$arguments" | grep -oE -- '(^| )--[a-z-]+'); do
        shows "  $option "
    done
done <mentions
