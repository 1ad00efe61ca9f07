# With elemtune-loops, plain loops are vectorised, and have the same bits however they are run.
. "$(dirname "$0")/common.sh"
cflags=$(pkg-config --cflags elemtune-loops)
libs=$(pkg-config --libs elemtune-loops)

# judged COUNT LINK-COMMAND...
judged() {
    count=$1
    shift
    expect 0 "$@" $runtime -o program
    expect 0 ./program exact
    shows "$count loops, 0 wrong"
}

# sincos becomes sin and cos, which leaves 52 functions.
for class in $classes; do
    compile $class gcc -O2 -Wall -Wno-unknown-pragmas -Werror $cflags "$here/loops.c"
    calls $class 52
    judged 56 gcc judge.o loops.o $libs
done

# The order of the libraries does not matter, and neither does a mode that flushes subnormal numbers.
judged 56 gcc judge.o loops.o -lm $libs
judged 56 gcc $libs judge.o loops.o -lm -ffast-math

# The check can fail: these are libm's and libmvec's.
expect 0 gcc judge.o loops.o -lm $runtime -o program
expect 1 ./program exact

# Code that says that it changes the rounding mode gets scalar calls, which are right in any.
compile d gcc -O2 -frounding-math $cflags "$here/loops.c"
calls d 0
judged 56 gcc judge.o loops.o $libs
for mode in upward downward; do expect 0 ./program exact $mode; done

# A CPU without AVX2 gets results within the bounds.
compile b gcc -O2 $cflags "$here/loops.c"
expect 0 gcc judge.o loops.o $libs $runtime -o program
expect 0 qemu-x86_64 -cpu Nehalem ./program

compile d g++ -O2 $cflags -x c++ "$here/loops.c"
calls d 52
judged 56 g++ judge.o loops.o $libs

compile d gfortran -O2 -ffree-line-length-none $cflags "$here/loops.F90"
calls d 40
judged 40 gfortran judge.o loops.o $libs
expect 0 gfortran '-###' $cflags -c "$here/loops.F90"
shows elemtune/loops/math-vector-fortran.h

# gfortran vectorises under -frounding-math too, so it must be told not to.
compile d gfortran -O2 -ffree-line-length-none $cflags -fno-tree-vectorize "$here/loops.F90"
judged 40 gfortran judge.o loops.o $libs
expect 0 ./program exact upward

if command -v clang >/dev/null; then
    compile d clang -O2 -fveclib=libmvec $cflags "$here/loops.c"
    expect 0 nm -u loops.o
    for name in v_exp v_log v_sin v_cos vv_pow; do shows "_ZGVdN4$name" && shows "_ZGVdN8${name}f"; done
    judged 54 clang judge.o loops.o $libs
fi

# No unsafe arithmetic is turned on, and a program may use libm's names for its own things.
cat >own.c <<'END'
#include <math.h>
#if defined __FAST_MATH__ || __FINITE_MATH_ONLY__ || __GCC_IEC_559 < 2
#error unsafe
#endif
int exp10 = 3, erf = 4;
double cosine = cos(0.0);
int main(int argc, char **argv) { return exp10 + erf + (int)(cosine + exp(argc)); }
END
expect 0 gcc -std=c89 -O2 $cflags own.c $libs -o own
expect 10 ./own

mkdir project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C Fortran)
find_package(elemtune REQUIRED)
include_directories("$source")
add_compile_options(-O2 -D_GNU_SOURCE \$<\$<COMPILE_LANGUAGE:Fortran>:-ffree-line-length-none>)
foreach(suffix c F90)
  add_executable(in_\${suffix} "$work/judge.o" "$here/loops.\${suffix}")
  target_link_libraries(in_\${suffix} PRIVATE m elemtune::loops elemtune::elemtune)
endforeach()
END
expect 0 env CC=gcc cmake -G Ninja -S project -B project/build -DCMAKE_PREFIX_PATH="$build"
expect 0 cmake --build project/build
for suffix in c F90; do
    expect 0 project/build/in_$suffix exact
    expect 0 nm -u $(find project/build -name loops.$suffix.o)
    shows _ZGVbN2v_exp
done
