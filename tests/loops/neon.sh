# For tests/arm/run: the NEON symbols serve loops that the cross compiler has vectorised.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
source=$1 build=$2
export PKG_CONFIG_PATH="$build" ELEMTUNE_TABLE=none
cc="aarch64-linux-gnu-gcc -O2 -D_GNU_SOURCE -I$source -I$source/include"
runtime="$(pkg-config --libs elemtune) -Wl,--allow-shlib-undefined"
on_arm() { qemu-aarch64 -cpu neoverse-n1 -L "$build/sysroot" "$@"; }

expect 0 $cc -c "$here/judge.c"
expect 0 $cc $(pkg-config --cflags elemtune-loops) -c "$here/loops.c"
[ "$(aarch64-linux-gnu-nm -u loops.o | grep -Ec '_ZGVnN(4v+_.*f|2v+_.*[^f]|2v_erf)$')" -eq 52 ] ||
    fail "not all loops are vectorised"
expect 0 $cc judge.o loops.o $(pkg-config --libs elemtune-loops) $runtime -o program
expect 0 on_arm ./program exact
shows "56 loops, 0 wrong"

expect 0 $cc -ffast-math judge.o loops.o -lelemtune_mvec -lm $runtime -o program
expect 0 on_arm ./program
shows "54 loops, 0 wrong"
expect 0 aarch64-linux-gnu-nm -D --with-symbol-versions "$build/lib/libelemtune_mvec.so"
for symbol in N4v_expf@@GLIBC_2.38 N2v_expf@@GLIBC_2.39 N2v_erf@@GLIBC_2.40 N2vv_atan2@@GLIBC_2.39; do
    shows "_ZGVn$symbol"
done
