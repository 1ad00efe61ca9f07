# libelemtune_mvec.so has libmvec's symbols, and serves a program that was built with -ffast-math.
. "$(dirname "$0")/common.sh"
ours=$build/lib/libelemtune_mvec.so

symbols() { nm -D --defined-only --with-symbol-versions "$1" | sed -n 's/.* \([^ ]*@.*\)/\1/p' | sort; }
symbols "$ours" >ours
symbols "$(gcc -print-file-name=libmvec.so.1)" >theirs
[ "$(wc -l <theirs)" -ge 216 ] || skip "it needs glibc 2.35"
expect 0 diff ours theirs

fast_math="-O2 -fPIC -ffast-math -fopenmp-simd -fno-builtin-sincos -fno-builtin-sincosf"
for class in $classes; do
    compile $class gcc $fast_math "$here/loops.c"
    calls $class "$([ $class = c ] && echo 53 || echo 54)"

    expect 0 gcc -ffast-math judge.o loops.o -L"$build/lib" -lelemtune_mvec -lm $runtime -o linked
    expect 0 ./linked
    shows "54 loops, 0 wrong"

    # Here the loader binds the loops to the stand-in before it has relocated that.
    expect 0 gcc -shared -Wl,-z,now loops.o -lm -o libloops.so
    expect 0 gcc -ffast-math judge.o -Wl,--no-as-needed "$work/libloops.so" -lm $runtime -o built
    expect 0 env LD_PRELOAD="$ours" ./built
    [ "$(cat printed)" = "54 loops, 0 wrong" ] || fail "$(cat printed)"
    expect 1 ./built # libmvec's errors are larger, so the check can fail

    case $class in
    b) expect 0 qemu-x86_64 -cpu Nehalem ./linked ;;
    c) expect 0 qemu-x86_64 -cpu SandyBridge ./linked ;;
    esac
done

for library in -lmvec "$ours"; do
    expect 0 gcc -mavx "$here/sincos_in_c.c" "$library" -lm -Wl,-rpath,"$build/lib" -o sincos
    expect 0 ./sincos
done
