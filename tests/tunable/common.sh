# For tests of users' kernels, which are given the command and the build folder.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
elemtune=$1 package=$2
export XDG_DATA_HOME="$work/data" XDG_CACHE_HOME="$work/cache"
cp "$here/twice.c" "$here/twice.h" "$here/trial.c" "$here/program.c" .

# describe KNOBS DEFAULT [MORE MEMBERS]: writes twice.kernel, as another build system would.
describe() {
    cat >twice.kernel <<END
{"format": "elemtune-kernel", "version": 1, "name": "twice",
 "source": "twice.c", "header": "twice.h", "harness": "trial.c",
 "knobs": {$1}, "default": {$2}, ${3:+$3,}
 "sizes": ["rows", "columns"], "shapes": [[8, 64], [64, 8]]}
END
}

# on COMMAND ARGUMENT...
on() { "$elemtune" "$@" --kernel "${kernel:-twice.kernel}"; }

# serves SHAPE VARIANT SOURCE
serves() {
    expect 0 on explain "$1" --json
    shows "\"variant\": \"$2\""
    shows "\"source\": \"$3\""
}

# build_program OPTION...: without CMake. The options define the default's knobs.
build_program() {
    expect 0 "$package/bin/elemtune-generate" twice.kernel
    # shellcheck disable=SC2046
    expect 0 cc -O2 -Wall -Wextra -Wpedantic -Werror "$@" program.c twice.c twice_tuned.c -pthread -o program \
        $(PKG_CONFIG_PATH=$package pkg-config --cflags --libs elemtune)
}

# runs DELAYS ARGUMENT...
runs() {
    delays=$1
    shift
    expect 0 "${program:-./program}" "$@"
    [ "$(cat "$work/printed")" = "$delays" ] || fail "it ran $(cat "$work/printed"), not $delays"
}
