# nvcc builds examples/sweep/cuda. The check runs on the emulated GPU, whose memory is the
# host's, so there a kernel of plain loops stands in for one that launches.
. "$(dirname "$0")/common.sh"
cp "$here"/../../examples/sweep/cuda/* .
sed -i 's/KNOBS .*/KNOBS BLOCK=1024 ITEMS=4,8/' CMakeLists.txt
cat kernel.c - >loops.cu <<END
#include <dlfcn.h>
#include "$here/../../variants/cuda/module.h"
/* The loops run at once, so a copy of the result onto itself is what takes time on the stream. */
static elt_status launch(size_t n, const void *a, const void *b, void *out, const void *params,
                         const elt_context *context) {
    static const elt_cuda_module *const gpu =
        (const elt_cuda_module *)dlsym(dlopen("libelemtune_cuda.so", RTLD_NOW), "elt_cuda_entry");
    scale(n, a, b, out, params, context);
    return gpu->queue_copy(out, out, n * sizeof(float), ON_STREAM ? context->call->stream : NULL);
}
END
sed -i 's/^elt_status scale/static &/' loops.cu
echo 'elemtune_add_sweep(loops SOURCE loops.cu KERNEL launch OP negative DTYPE f32
                          KNOBS FACTOR=-1,1 ON_STREAM=1 CHANGES_BITS FACTOR)
      elemtune_add_sweep(astray SOURCE loops.cu KERNEL launch OP negative DTYPE f32
                          KNOBS FACTOR=-1 ON_STREAM=0,1)' >>CMakeLists.txt
expect 0 cmake -G Ninja -B build -Delemtune_DIR="$package" -DCMAKE_CUDA_COMPILER="$3" \
    -DCMAKE_CUDA_ARCHITECTURES=90
expect 0 cmake --build build

expect 0 with tiles list --device cuda --op square --dtype f32
shows cuda-tiles-block1024-items4
lacks items8
expect 0 with tiles explain square f32 1000 --device cuda
lacks cuda-tiles

expect 0 with loops verify --device cuda --op negative --dtype f32 --samples 500
shows "miss the bound, which is no fault: 1"
expect 0 with loops tune --device cuda --op negative --dtype f32 --memory 1
shows "Tuned 1 entry"
expect 0 with loops report
shows "error against speed"
expect 1 with astray tune --device cuda --op negative --dtype f32 --memory 1
shows "on_stream0 is left out: it launched nothing on the call's stream"
shows "Tuned 1 entry"
