# The main job: tune, then link in each way, and get the winner.
. "$(dirname "$0")/install.sh"
build_example link "$work/prefix"
expect 0 env ELEMTUNE_TABLE=none link/build/link_example
shows "sin(0.5) = 0.4794255"
shows "source: default"

expect 0 elemtune tune --op sin --dtype f32
winner=$(elemtune explain sin f32 4096 --json | sed -n 's/.*"variant": *"\([^"]*\)".*/\1/p' | head -n 1)
gets_the_winner() {
    expect 0 "$@"
    shows "variant: ${winner:?}"
    shows "source: table"
    shows "table: $XDG_DATA_HOME/elemtune/tables/"
}
gets_the_winner link/build/link_example
build_example link "$build"
gets_the_winner link/build/link_example

expect 0 cc link/main.c $(PKG_CONFIG_PATH=$build pkg-config --cflags --libs elemtune) -o uninstalled
gets_the_winner ./uninstalled

PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name elemtune.pc)")
export PKG_CONFIG_PATH
expect 0 cc link/main.c $(pkg-config --cflags --libs elemtune) -o shared
gets_the_winner env LD_LIBRARY_PATH="$(pkg-config --variable=libdir elemtune)" ./shared
expect 0 cc link/main.c $(pkg-config --static --cflags --libs elemtune |
    sed 's/-lelemtune/-l:libelemtune.a/') -o static
gets_the_winner ./static

cat >headers.c <<'END'
#include <elemtune/dlpack.h>
#include <elemtune/plugin.h>
elt_call call = ELT_CALL_INIT;
elt_nan_to_num_params params = ELT_NAN_TO_NUM_PARAMS_INIT;
END
for compiler in "cc -std=c99" "c++ -std=c++11 -x c++"; do
    expect 0 $compiler -pedantic -Wall -Wextra -Werror $(pkg-config --static --cflags elemtune) -c headers.c
done

# An installation finds its own tables wherever it lies, however a program is linked.
mv prefix moved
tables=$work/moved/share/elemtune/tables
mv "$XDG_DATA_HOME"/elemtune/tables/*.json "$tables"
finds_its_own() {
    expect 0 "$@"
    shows "$tables/"
}
PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name elemtune.pc)")
ln -s moved/bin/elemtune linked-command
finds_its_own ./linked-command explain sin f32 4096
finds_its_own env LD_LIBRARY_PATH="$(pkg-config --variable=libdir elemtune)" ./shared
expect 0 cc link/main.c $(pkg-config --static --cflags --libs elemtune |
    sed 's/-lelemtune/-l:libelemtune.a/') -o static
finds_its_own ./static
sed -i 's/elemtune::elemtune/elemtune::static/' link/CMakeLists.txt
expect 0 cmake -G Ninja -S link -B static-build -DCMAKE_PREFIX_PATH="$work/moved"
expect 0 cmake --build static-build
finds_its_own static-build/link_example

# Plain loops find their header and their libraries there too.
cp "$source/tests/package/loop.c" .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(elemtune REQUIRED)
add_executable(loop loop.c)
target_link_libraries(loop PRIVATE elemtune::loops)
END
expect 0 env CC=gcc CFLAGS=-O2 cmake -G Ninja -B loop-build -DCMAKE_PREFIX_PATH="$work/moved"
expect 0 cmake --build loop-build
expect 0 gcc -O2 loop.c $(pkg-config --cflags --libs elemtune-loops) -o loop
for program in ./loop loop-build/loop; do
    expect 0 $program
    shows 1.64872
    objdump -d $program | grep -q '<_ZGV.*v_expf>$' || fail "$program is not vectorised"
done
expect 0 ls "$(pkg-config --variable=libdir elemtune)/libelemtune_mvec.so"
