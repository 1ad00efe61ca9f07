# A project takes the runtime by FetchContent, with nothing but a C compiler, and loads a table.
. "$(dirname "$0")/user.sh"
elemtune=$2

cp clone/examples/link/main.c clone/tests/tunable/*.[ch] .
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
include(FetchContent)
FetchContent_Declare(elemtune GIT_REPOSITORY "file://$work/clone" GIT_TAG main)
FetchContent_MakeAvailable(elemtune)
add_executable(user main.c)
target_link_libraries(user PRIVATE elemtune::elemtune)
elemtune_add_kernel(twice SOURCE twice.c HEADER twice.h HARNESS trial.c KNOBS DELAY=1,2 DEFAULT DELAY=2 SIZES m n)
add_executable(program program.c)
target_link_libraries(program PRIVATE twice pthread)
END
# The vector kernels would only make this slower.
export ELEMTUNE_ISA=scalar
expect 0 as_user env CXX=false CUDACXX=false cmake -G Ninja -B build -DELEMTUNE_ISAS=
! grep -Eqi 'hwloc|mpfr|benchmark|cmocka' build/CMakeCache.txt || fail "it looked for the command's dependencies"
expect 0 as_user cmake --build build

expect 0 "$elemtune" tune --op sin --dtype f32 --tier accurate --memory 1
expect 0 as_user build/user
shows "sin(0.5) = 0.4794255"
shows "source: table"
expect 0 as_user build/program 3 4
shows "<2>"
