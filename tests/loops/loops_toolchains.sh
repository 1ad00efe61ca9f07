# However a program is compiled and linked, it gets our functions and right results, or is refused.
. "$(dirname "$0")/common.sh"
cflags=$(pkg-config --cflags elemtune-loops)
libs=$(pkg-config --libs elemtune-loops)

runs() {
    expect 0 "$@" -o program
    expect 0 ./program
}

# The loader must reach the stand-in before glibc's libmvec.
takes_stand_in() {
    expect 0 env LD_DEBUG=bindings "$1"
    grep -q 'to .*libelemtune_mvec.so.*_ZGVbN2v_exp' printed || fail "$1 does not call the stand-in"
}

runs gcc -D_GNU_SOURCE -I"$source" "$here/errors.c" $libs -ldl

expect 0 gcc -O2 $cflags -c "$here/mixed.c"
runs gcc -static mixed.o $libs -lm
expect 0 gcc -c "$here/mixed.c" -o scalar.o
for object in mixed.o scalar.o; do
    expect 1 gcc -static $object -lm $libs
    shows "multiple definition"
done

for linker in bfd gold lld; do
    command -v ld.$linker >/dev/null || continue
    runs gcc -fuse-ld=$linker mixed.o -lm $(pkg-config --libs elemtune-mvec)
    takes_stand_in ./program
done

cat >names.cpp <<'END'
#include <cmath>
#if !__has_builtin(__builtin_cosf) || !__has_builtin(__builtin_powf)
#error hidden
#endif
namespace own {
float cosf(float x) { return __builtin_cosf(x) + ::__builtin_powf(x, x); }
}
constexpr float one = std::cos(0.0f) * std::pow(1.0f, 2.0f);
__attribute__((target("arch=haswell"))) double on_haswell(double x) { return cos(x); }
__attribute__((target("avx2,fma"))) double on_avx2(double x) { return pow(x, x); }
int main(int argc, char **) { return own::cosf(argc - 1) != 2 * one; }
END
runs g++ -O2 -Wall -Werror $cflags names.cpp $libs

cc=gcc
if command -v clang >/dev/null; then
    cc=clang
    runs clang -O2 $cflags "$here/mixed.c" $libs
    runs clang -O2 -mavx -fveclib=libmvec $cflags "$here/mixed.c" $libs
    if clang -O2 -fveclib=libmvec $cflags "$here/mixed.c" $libs -o program >printed 2>&1; then
        expect 0 ./program
    else
        shows add_mavx_or_drop_fveclib
    fi
fi

mkdir project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(elemtune REQUIRED)
set(CMAKE_C_FLAGS -O2)
function(program name source)
  add_executable(\${name} "\${source}")
  set_target_properties(\${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(\${name} PRIVATE \${ARGN})
endfunction()
program(plain "$here/mixed.c" elemtune::loops)
program(static "$work/mixed.o" elemtune::loops m -static)
program(refused "$work/mixed.o" m elemtune::loops -static)
program(alone "$work/mixed.o" elemtune::mvec)
program(after_libm "$work/mixed.o" m elemtune::mvec)
END
expect 0 env CC=$cc cmake -G Ninja -S project -B project/build -DCMAKE_PREFIX_PATH="$build"
expect 1 cmake --build project/build --target refused
shows "multiple definition"
expect 0 cmake --build project/build --target plain static alone after_libm
for name in plain static; do expect 0 project/build/$name; done
for name in alone after_libm; do takes_stand_in project/build/$name; done
