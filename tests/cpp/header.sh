# Builds and runs header.cc and the example of docs/cpp.md with one compiler.
compiler=$3
. "$(dirname "$0")/../package/install.sh"
command -v "$compiler" >/dev/null || skip "$compiler is not installed"
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name elemtune.pc)")
LD_LIBRARY_PATH=$(dirname "$PKG_CONFIG_PATH")
export PKG_CONFIG_PATH LD_LIBRARY_PATH

sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$source/docs/cpp.md" >example.cc
for program in "$source/tests/cpp/header.cc" example.cc; do
    expect 0 "$compiler" -std=c++20 -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror "$program" \
        $(pkg-config --cflags --libs elemtune) -o program
    expect 0 ./program
done

expect 1 "$compiler" -std=c++17 -E $(pkg-config --cflags elemtune) example.cc -o example.ii
shows "needs C++20"

for language in "-x c -std=c11" "-x c++ -std=gnu++11"; do
    compile() { "$compiler" $language "$source/tests/cpp/by_value.c" $(pkg-config --cflags elemtune) "$@"; }
    expect 0 compile -Wall -Wextra -Wshadow -Wconversion -Werror $(pkg-config --libs elemtune) -o program
    expect 0 ./program
    for case in f16:1 bf16:-1 f16:2048 bf16:1u f16:count "f16:(short)count" "bf16:0 + count"; do
        expect 1 compile -fsyntax-only -DFILL="elt_fill_${case%:*}" -DAMBIGUOUS="${case#*:}"
        shows "is this integer a number or bits?"
    done
done
