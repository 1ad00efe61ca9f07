/* Ops on DLPack tensors. Any release of dlpack.h from 0.6 on will do, and this does not include it.
 */
#ifndef ELEMTUNE_DLPACK_H
#define ELEMTUNE_DLPACK_H

#include "elemtune.h"

#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensor;

/* As elt_apply, on tensors of any rank and strides. `call` gives the op, params, tier, threads and
 * stream, and the tensors give the rest. There are as many of each as the op has. The outputs have
 * one shape, to which the inputs broadcast as in NumPy.
 *
 * Tensors are borrowed, and only their dl_tensor is read, so {.dl_tensor = t} stands for any
 * DLTensor t. `out_flags` is 0, or the flags of the DLManagedTensorVersioned that the outputs came
 * from, joined by |. An output that they mark as read-only or as a copy is refused. */
ELT_API elt_status elt_apply_tensors(const elt_call *call,
                                     const struct DLManagedTensor *const inputs[],
                                     size_t input_count,
                                     const struct DLManagedTensor *const outputs[],
                                     size_t output_count, uint64_t out_flags);

/* The same for an op of one output and at most two inputs. Those that it lacks are ignored. */
ELT_API elt_status elt_apply_dlpack(const elt_call *call, const struct DLManagedTensor *a,
                                    const struct DLManagedTensor *b,
                                    const struct DLManagedTensor *out, uint64_t out_flags);

/* A reduction along some axes of its input, which count from the end if they are negative. Null
 * `axes` stand for all. The two inputs of dot broadcast to one shape, and a weight and a bias to
 * that of x; those two may be NULL, or not counted. The output has that shape too, or for an op of
 * one result lacks the reduced axes or has them with size 1. The tensors must be on the CPU. */
ELT_API elt_status elt_reduce_tensors(const elt_call *call,
                                      const struct DLManagedTensor *const inputs[],
                                      size_t input_count, const int32_t axes[], size_t axis_count,
                                      const struct DLManagedTensor *output, uint64_t out_flags);

#ifdef __cplusplus
}
#endif

#endif
