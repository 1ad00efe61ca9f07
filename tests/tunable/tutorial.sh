# The manual's tutorial, as it is written. A block whose first line names a file is that file.
. "$(dirname "$0")/common.sh"

mkdir tutorial && cd tutorial
sed '/^## elemtune_add_kernel/q' "$here/../../docs/kernels.md" | awk '
    /^```sh/ { file = "steps"; next }
    /^```./ { getline; file = $2 }
    /^```$/ { file = "" }
    file { print >file }'
expect 0 env PATH="$(dirname "$elemtune"):$PATH" elemtune_DIR="$package" sh -e steps
shows "7, by the default"
shows "Settings tried: 11. Left out: 0. Not yet tried: 0."
shows "measured   1024,1024"

# The examples build, and their settings are right.
expect 0 cmake -G Ninja -S "$here/../../examples/kernels" -B examples -Delemtune_DIR="$package"
expect 0 cmake --build examples
for name in transpose gemm stencil; do
    kernel=examples/$name.kernel
    expect 0 on verify --trials 4 --json
    lacks '"general": false'
done
