# Builds examples/block against the installed library, and runs it: it compares its own two ways.
. "$(dirname "$0")/../package/install.sh"
expect 0 cmake -S "$source/examples/block" -B block -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_C_FLAGS="-Wall -Wextra -Werror"
expect 0 cmake --build block
expect 0 block/block
shows "under -ffast-math"
