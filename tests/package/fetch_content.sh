# A project takes the committed runtime by FetchContent, with nothing but a C compiler.
. "$(dirname "$0")/../test.sh"
source=$1
git -C "$source" rev-parse HEAD >revision 2>/dev/null || skip "this is not a git checkout"

cp "$source/examples/link/main.c" .
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
include(FetchContent)
FetchContent_Declare(elemtune GIT_REPOSITORY "file://$source" GIT_TAG $(cat revision))
FetchContent_MakeAvailable(elemtune)
add_executable(user main.c)
target_link_libraries(user PRIVATE elemtune::elemtune)
END
# The vector kernels would only make this slower.
expect 0 env CXX=false CUDACXX=false cmake -G Ninja -B build -DELEMTUNE_ISAS=
! grep -Eqi 'hwloc|mpfr|benchmark|cmocka' build/CMakeCache.txt || fail "it looked for the command's dependencies"
expect 0 cmake --build build
expect 0 build/user
shows "sin(0.5) = 0.4794255"
