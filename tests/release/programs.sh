# A release's examples and documented programs build against today's headers, unchanged, and run.
. "$(dirname "$0")/../test.sh"
release=$1 package=$2 elemtune=$3
export PKG_CONFIG_PATH="$package" ELEMTUNE_TABLE=none XDG_DATA_HOME="$work/data"
warnings="-Wall -Werror" flags=$(pkg-config --cflags --libs elemtune)

# shellcheck disable=SC2086
for program in "$release"/docs/*; do
    case $program in
    *.cc) compile="c++ -std=c++20 $warnings" ;;
    *) compile="cc $warnings" ;;
    esac
    if grep -q '^int main' "$program"; then
        expect 0 $compile "$program" $flags -o program
        expect 0 ./program
    else
        expect 0 $compile -shared -fPIC "$program" $flags -lm -o "$(basename "$program" .c).so"
    fi
done
expect 0 "$elemtune" verify --plugin ./plugins.so --op rsqrt --dtype f32 --samples 2000
shows doubles

# A binary of that release asks for this soname, and must not be given today's library.
expect 0 readelf --dynamic program
shows "[libelemtune.so."
lacks "[libelemtune.so.0]"

cp -r "$release"/examples/* .
build_example() {
    expect 0 cmake -G Ninja -S "$1" -B "$1/build" -Delemtune_DIR="$package" -DCMAKE_C_FLAGS="$warnings"
    expect 0 cmake --build "$1/build"
}

build_example link
expect 0 link/build/link_example
shows "sin(0.5) = 0.4794255"

if command -v nvcc >/dev/null; then
    # shellcheck disable=SC2046
    expect 0 nvcc -c cuda/main.c $(pkg-config --cflags elemtune)
fi

grep -qw avx2 /proc/cpuinfo || exit 0 # which the kernels of the other examples need
build_example plugin
module=plugin/build/example.so
expect 0 plugin/build/use_plugin $module
shows "sigmoid on f32: avx2-taylor, from the default"
shows "angle(i) = 0x3e48, sigmoid(0) = 0.5"
expect 0 "$elemtune" verify --plugin $module --op sigmoid,angle --dtype f32,c32 --samples 2000
expect 0 "$elemtune" tune --plugin $module --op sigmoid --dtype f32 --memory 1 --output table.json
expect 0 env ELEMTUNE_TABLE=table.json plugin/build/use_plugin $module
shows "sigmoid on f32: avx2-taylor, from the table"

# Two combinations keep this short.
sed -i 's/KNOBS .*/KNOBS DEGREE=8 CHAINS=1 UNROLL=1,2 PREFETCH=0/' sweep/CMakeLists.txt
build_example sweep
expect 0 "$elemtune" verify --plugin sweep/build/taylor.so --op exp10 --samples 2000
shows "Wrong: 0."
shows taylor-degree8
