# Usage: sh pip_user.sh PYTHON PIP-ARGUMENT...
# Installs the package into a new environment, and tunes with it from Python, the shell and C.
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
. "$(dirname "$0")/../test.sh"
export XDG_DATA_HOME="$work/data" XDG_CACHE_HOME="$work/cache"
expect 0 "$1" -m venv env
shift
expect 0 env/bin/pip install --no-compile numpy "$@"
is_tuned() {
    expect 0 "$@"
    shows "$XDG_DATA_HOME/elemtune/tables/"
}

is_tuned env PATH= env/bin/python -c '
import elemtune, numpy as np
elemtune.tune(op="sin", dtype="f32", tier="accurate", memory=1)
print("sine:", elemtune.sin(np.float32([0.5] * 4096))[0], elemtune.explain("sin", "f32", 4096))'
shows "sine: 0.479425"
shows "source='table'"

PATH=$work/env/bin:$PATH
is_tuned elemtune explain sin f32 4096

expect 0 elemtune tune --formula 'sin(a) * b + a' --dtype f32 --memory 1
expect 0 python -c 'import elemtune; print(elemtune.explain("sin(a) * b + a", "f32", 20000))'
shows compiled

prefix=$(python -m elemtune --prefix)
cp -r "$examples/link" .
expect 0 cc link/main.c $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs elemtune)
is_tuned ./a.out
expect 0 cmake -S link -B link/build -DCMAKE_PREFIX_PATH="$prefix"
expect 0 cmake --build link/build
is_tuned link/build/link_example

expect 0 cc -O2 "$examples/../tests/package/loop.c" $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs elemtune-loops)
expect 0 env LD_PRELOAD="$prefix/lib/libelemtune_mvec.so" ./a.out
shows 1.64872
lacks LD_PRELOAD

cp -r "$examples/kernels" .
expect 0 cmake -S kernels -B kernels/build -DCMAKE_PREFIX_PATH="$prefix"
expect 0 cmake --build kernels/build
expect 0 elemtune tune --kernel kernels/build/transpose.kernel --trials 3
expect 0 elemtune explain --kernel kernels/build/transpose.kernel 1024,1024 --json
shows '"source": "table"'
expect 0 kernels/build/app
