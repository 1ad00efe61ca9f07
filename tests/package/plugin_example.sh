# examples/plugin builds against the installed package, and every command treats it as built in.
. "$(dirname "$0")/install.sh"
grep -qw avx2 /proc/cpuinfo || skip "the example's kernels need AVX2"
build_example plugin "$work/prefix"
module=$work/plugin/build/example.so program=plugin/build/use_plugin

expect 1 "$program"
shows "the dtype 'c32' is not registered"
expect 0 env ELEMTUNE_PLUGINS="$module" "$program"
shows "angle on c32: avx2-taylor, from the default"
shows "angle(i) = 0x3e48, sigmoid(0) = 0.5"

expect 0 elemtune list --plugin "$module"
shows sigmoid
shows c32
expect 0 elemtune verify --plugin "$module" --dtype c32 --samples 5000
shows inherited
expect 0 elemtune verify --plugin "$module" --op sigmoid,rsqrt --dtype f32 --samples 50000
shows avx2-double
expect 0 elemtune bench --plugin "$module" --op conj --dtype c32
shows avx2-flip

expect 0 elemtune tune --plugin "$module" --op angle,sigmoid --dtype c32,f32 --memory 4
expect 0 "$program" "$module"
shows "angle on c32: avx2-taylor, from the table"
shows "sigmoid on f32: avx2-taylor, from the table"

# Without the plugin its rows do no harm.
expect 0 env ELEMTUNE_STRICT=1 elemtune explain angle f32 1000 --json
shows '"table"'
