# For tests that are given the source and build folders, and compile loops.c in several ways.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
source=$1 build=$2
is_built() { grep -q "^ELEMTUNE_ISAS:STRING=.*$1" "$build/CMakeCache.txt"; }
grep -qx ELEMTUNE_ONLY:STRING= "$build/CMakeCache.txt" || skip "it needs all vector kernels"
is_built avx2 && grep -qw avx2 /proc/cpuinfo || skip "it needs AVX2"
export PKG_CONFIG_PATH="$build" ELEMTUNE_TABLE=none
runtime=$(pkg-config --libs elemtune)
expect 0 gcc -O1 -D_GNU_SOURCE -I"$source" -I"$source/include" -c "$here/judge.c"

# The classes of the vector ABI that this CPU runs, and the flags that make GCC call each.
classes="b c d"
if is_built avx512 && grep -qw avx512vl /proc/cpuinfo; then classes="$classes e"; fi
flags_b=-march=x86-64
flags_c=-mavx
flags_d="-mavx2 -mfma"
flags_e="-mavx512f -mprefer-vector-width=512"

# compile CLASS COMMAND...: makes loops.o.
compile() {
    eval "flags=\$flags_$1"
    shift
    expect 0 "$@" $flags -D_GNU_SOURCE -I"$source" -c -o loops.o
}

# calls CLASS COUNT: loops.o calls so many functions of that class.
calls() {
    nm -u loops.o | sed -n "s/.*_ZGV$1N[0-9]*v*_//p" | sort -u >called
    [ "$(wc -l <called)" -eq "$2" ] || fail "class $1 has not $2 vectorised functions, but: $(xargs <called)"
}
