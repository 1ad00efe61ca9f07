# Where the runtime looks for its table, and what the variables do.
. "$(dirname "$0")/../test.sh"
probe=$1
export HOME="$work/home" XDG_DATA_DIRS="$work/first:$work/second"
unset XDG_DATA_HOME
name=$("$probe" name)
put() { mkdir -p "$1" && "$probe" table scalar >"$1/$name"; }

expect 0 "$probe"
shows "source=default threads=1 table=none"
shows "no usable $name"
lacks "elemtune: "
expect 1 env ELEMTUNE_STRICT=1 "$probe"
shows "ELEMTUNE_STRICT is set"
expect 0 env ELEMTUNE_STRICT=0 "$probe"
expect 0 env ELEMTUNE_LOG=1 "$probe"
for folder in home/.local/share first second; do
    grep -q "^elemtune: .*$work/$folder/elemtune/tables" printed || fail "$folder is not logged: $(cat printed)"
done

# Each place outranks those before it.
for folder in second/elemtune/tables first/elemtune/tables home/.local/share/elemtune/tables; do
    put "$folder"
    expect 0 env ELEMTUNE_STRICT=1 "$probe"
    shows "variant=scalar source=table threads=1 table=$work/$folder/$name"
done
put data/elemtune/tables
expect 0 env XDG_DATA_HOME="$work/data" "$probe"
shows "table=$work/data/elemtune/tables/$name"
put fleet
expect 0 env ELEMTUNE_TABLE=fleet ELEMTUNE_LOG=1 "$probe"
shows "elemtune: using fleet/$name"
cp "fleet/$name" mine.json
expect 0 env ELEMTUNE_TABLE=mine.json "$probe"
shows "table=mine.json"
expect 0 env ELEMTUNE_TABLE=None ELEMTUNE_STRICT=1 "$probe"
shows "source=default"

# An unusable table is passed over with its reason, or is an error when strict.
head -c 60 mine.json >cut.json
sed 's/"cpu": "/&other-/' mine.json >foreign.json
truncate -s 17M huge.json
mkfifo pipe.json
mkdir empty
for case in "cut.json:cut short" "foreign.json:its cpu is 'other-" "huge.json:limit is 16 MiB" \
    "pipe.json:not a regular file" "absent.json:No such file" "empty:empty/$name"; do
    expect 0 env ELEMTUNE_TABLE="${case%%:*}" "$probe"
    shows "${case#*:}"
    shows "table=$work/home/"
    expect 1 env ELEMTUNE_TABLE="${case%%:*}" ELEMTUNE_STRICT=1 "$probe"
    shows "${case#*:}"
done

export ELEMTUNE_TABLE=none
expect 0 env ELEMTUNE_ISA=Scalar "$probe"
shows "variant=scalar source=default"
expect 0 env ELEMTUNE_ISA=sse9 ELEMTUNE_THREADS=many ELEMTUNE_PLUGINS=absent.so "$probe"
shows "ELEMTUNE_ISA=sse9 is ignored"
shows "ELEMTUNE_THREADS=many is ignored"
shows "elemtune: ELEMTUNE_PLUGINS: cannot load the plugin ./absent.so"
expect 0 env ELEMTUNE_THREADS=2 "$probe"
shows "threads=$(($(nproc) > 1 ? 2 : 1))"

expect 0 env ELEMTUNE_RECORD=calls.jsonl "$probe"
expect 0 env ELEMTUNE_RECORD=calls.jsonl "$probe"
expect 0 grep -c '"op":"sin","dtype":"f32","device":"cpu","tier":"accurate","from":1,"calls":1,' calls.jsonl
shows 2
expect 0 grep -c '"op":"tan","dtype":"c64",[^}]*"from":256,"calls":1,"elements":300}' calls.jsonl
shows 2
expect 0 env ELEMTUNE_RECORD=absent/calls.jsonl "$probe"
shows "ELEMTUNE_RECORD is ignored"
expect 0 env ELEMTUNE_RECORD=pipe.json timeout 60 "$probe"
shows "ELEMTUNE_RECORD is ignored"
