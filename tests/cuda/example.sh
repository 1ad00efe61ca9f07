# examples/cuda builds against the real module, and without a GPU says what is missing.
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/tests/test.sh"
expect 0 cmake -S "$root/examples/cuda" -B . -Delemtune_DIR="$1" -DCUDAToolkit_ROOT="$(dirname "$2")"
expect 0 cmake --build .
if nvidia-smi >/dev/null 2>&1; then
    expect 0 ./on_gpu
    shows "tanh(0.5) = 0.4609"
else
    expect 1 ./on_gpu
    shows "elemtune: "
    grep -Eq 'NVIDIA driver|no CUDA device' "$work/printed" || fail "$(cat "$work/printed")"
fi
