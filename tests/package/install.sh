# Installs the build into ./prefix, for a test that was given the source and build folders.
. "$(dirname "$0")/../test.sh"
source=$1 build=$2
export XDG_DATA_HOME="$work/data" PATH="$work/prefix/bin:$PATH"
expect 0 cmake --install "$build" --prefix prefix

# build_example NAME PREFIX: builds a copy of examples/NAME into ./NAME/build.
build_example() {
    rm -rf "$1"
    cp -r "$source/examples/$1" .
    expect 0 cmake -G Ninja -S "$1" -B "$1/build" -DCMAKE_PREFIX_PATH="$2" \
        -DCMAKE_C_FLAGS="-Wall -Wextra -Werror"
    expect 0 cmake --build "$1/build"
}
