# elemtune_add_kernel, and the hash: after any edit the default serves, and after undoing it the winner.
. "$(dirname "$0")/common.sh"

mkdir -p "my project/include" "my project/library"
mv twice.? trial.c program.c "my project"
cd "my project"
echo '#define IN_HEADER 0' >include/header.h
echo '#define IN_BRANCH 0' >include/branch.h
echo 'extern int in_shared; int in_archive(void) { return 0 + in_shared; }' >library/archive.c
echo 'int in_shared = 0;' >library/shared.c
echo 'int in_source = 0;' >more.c
cat - twice.c >kernel.c <<'END'
#include <header.h>
#if DELAY == 1
#include "branch.h"
#endif
extern int in_source;
int in_archive(void);
#define OFFSET (0 + IN_HEADER + IN_OPTION + in_source + in_archive() + (int)sizeof QUOTED - 4)
END
cat >library/CMakeLists.txt <<'END'
add_library(shared SHARED shared.c)
add_library(archive STATIC archive.c)
target_link_libraries(archive PRIVATE shared)
target_compile_definitions(archive INTERFACE IN_OPTION=0 [[QUOTED="a b"]])
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(own C CXX)
find_package(elemtune REQUIRED)
elemtune_add_kernel(twice SOURCE kernel.c HEADER twice.h HARNESS trial.c
  KNOBS DELAY=1,3,80 CONSTRAINTS "DELAY != 3" DEFAULT DELAY=80 SIZES rows columns SHAPES 8,64)
target_sources(twice PRIVATE more.c)
target_include_directories(twice PRIVATE include)
target_link_libraries(twice archive)
target_compile_options(twice PRIVATE -O1)
add_subdirectory(library)
add_executable(program program.c)
target_link_libraries(program PRIVATE twice pthread)
include(more.cmake OPTIONAL)
END
kernel=build/twice.kernel program=build/program
expect 0 cmake -G Ninja -B build -Delemtune_DIR="$package"
shows "The kernel twice has 2 settings"
expect 0 cmake --build build
runs "<80>" 8 64
expect 0 on tune
runs "<1>" 8 64
expect 0 cmake --build build
shows "no work to do"

# edit FILE FROM TO
edit() {
    sed -i "s/$2/$3/" "$1"
    expect 0 cmake --build build
}
for case in "kernel.c|(0 +|(0 -" "include/header.h|R 0|R 00" "include/branch.h|H 0|H 1" "more.c|= 0|= 00" \
    "library/archive.c|0 +|0 *" "library/shared.c|= 0;|= 0, other = 1;" "library/CMakeLists.txt|N=0|N=00" \
    "CMakeLists.txt|-O1|-O2" "CMakeLists.txt|!= 3|> 3"; do
    file=${case%%|*} change=${case#*|}
    cp "$file" saved
    edit "$file" "${change%|*}" "${change#*|}"
    runs "<80>" 8 64
    serves 8,64 DELAY=80 default
    shows "have changed since it was tuned"
    cat saved >"$file"
done
expect 0 cmake --build build
runs "<1>" 8 64

# The description is carried with its files, here into one folder, and tuned for the program as built.
mkdir ../carried
cp kernel.c more.c twice.h trial.c include/* $kernel build/library/lib* ../carried
rm -r "$XDG_DATA_HOME"
(cd ../carried && kernel=twice.kernel expect 0 on tune)
runs "<1>" 8 64

# A header that the hash cannot find must be listed.
cp include/branch.h include/hidden1.h
edit kernel.c '^#include "branch.h"' '#define TEXT(x) #x\n#define NAMED(n) TEXT(hidden##n.h)\n#include NAMED(1)'
expect 1 on tune
shows "list that under DEPENDS"
runs "<80>" 8 64
edit CMakeLists.txt "SIZES" "DEPENDS include\/hidden1.h SIZES"
expect 0 on tune
runs "<1>" 8 64

# C++, with Make: the kernel has no C linkage, and its harness needs no casts.
mkdir ../cxx && cd ../cxx
sed 's/DELAY;$/[]<class T>(T delay) { return delay; }(DELAY);/' "$here/twice.c" >twice.cpp
cp "$here/twice.h" .
cp "$here/trial.c" trial.cpp
cp "$here/program.c" program.cpp
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(own CXX)
find_package(elemtune REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
include(kernel.cmake)
target_compile_features(twice PRIVATE cxx_std_20)
add_executable(program program.cpp)
target_link_libraries(program PRIVATE twice pthread)
END
files="SOURCE twice.cpp HEADER twice.h HARNESS trial.cpp"
configure() {
    echo "elemtune_add_kernel(twice $1)" >kernel.cmake
    cmake -G "Unix Makefiles" -B build -Delemtune_DIR="$package"
}
expect 0 configure "$files KNOBS DELAY=1,80 DEFAULT DELAY=80 SIZES rows columns SHAPES 8,64"
expect 0 cmake --build build
expect 0 on tune
runs "<1>" 8 64
edit twice.h "Doubles" "It doubles"
runs "<80>" 8 64

# refuses ARGUMENTS REASON
refuses() {
    expect 1 configure "$1"
    shows "elemtune_add_kernel(twice): $2"
}
refuses "$files KNOBS A=1 SIZES n" "DEFAULT is needed"
refuses "$files KNOBS A DEFAULT A=1 SIZES n" "each of KNOBS must be like"
refuses "$files KNOBS A=1 DEFAULT A=2 SIZES n" "DEFAULT: its A is not among"
refuses "$files KNOBS A=1 DEFAULT A=1 CONSTRAINTS \"B > 1\" SIZES n" "CONSTRAINTS: "
refuses "$files KNOBS A=1 DEFAULT A=1 SIZES n SHAPES 1,2" "SHAPES: shape 1"
refuses "$files DEPENDS absent.h KNOBS A=1 DEFAULT A=1 SIZES n" "DEPENDS $work/cxx/absent.h does not exist"
