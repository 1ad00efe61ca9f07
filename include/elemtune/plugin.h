/* The interface for kernel authors. The built-in dtypes, ops and variants have these definitions
 * too.
 *
 * A plugin reaches the runtime only through the elt_host that it is handed, so it links against
 * nothing. Definitions are copied, but what they point to must live as long as the process.
 */
#ifndef ELEMTUNE_PLUGIN_H
#define ELEMTUNE_PLUGIN_H

#include "elemtune.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The library refuses a plugin that was compiled for any other version. */
#define ELT_PLUGIN_VERSION 3

/* ---- Dtypes ---- */

typedef enum elt_kind {
    ELT_KIND_REAL = 0,
    ELT_KIND_COMPLEX = 1,
    ELT_KIND_SIGNED = 2, /* the integer kinds are for built-in dtypes only */
    ELT_KIND_UNSIGNED = 3,
    ELT_KIND_BOOL = 4
} elt_kind;

typedef void (*elt_convert)(size_t n, const void *from, void *to);

typedef struct elt_dtype_def {
    size_t size; /* sizeof(elt_dtype_def) */
    const char *name;
    uint32_t bytes; /* of one element: 1, 2, 4, 8 or 16 */
    uint32_t alignment;
    elt_kind kind;
    elt_dtype part; /* of a complex dtype: the real dtype of its two parts */

    /* The format of a number or of a part, which defines its ULP. */
    int32_t precision;    /* significant bits: 24 for f32 */
    int32_t min_exponent; /* of the smallest normal number: -126 for f32 */
    double max_finite;

    /* The built-in dtype, of the same kind, that holds every value and lends its ops. */
    elt_dtype compute;
    elt_convert widen;  /* to `compute`, exactly */
    elt_convert narrow; /* from `compute`, to nearest */
} elt_dtype_def;

/* ---- Ops ---- */

enum {
    ELT_TRAIT_NONE = 0,
    ELT_TRAIT_REAL_ONLY = 1 << 0,
    ELT_TRAIT_KEEPS_INTEGERS = 1 << 1,     /* integers are not promoted to float */
    ELT_TRAIT_REAL_RESULT = 1 << 2,        /* also for complex inputs */
    ELT_TRAIT_COMPLEX_RESULT = 1 << 3,     /* also for real inputs */
    ELT_TRAIT_ERROR_BY_MAGNITUDE = 1 << 4, /* complex errors count in ULPs of the larger part */
    ELT_TRAIT_REFUSES_INTEGERS = 1 << 5,   /* unless another input is a float */
    ELT_TRAIT_BOOL_ONLY = 1 << 6,          /* with KEEPS_INTEGERS */
    ELT_TRAIT_CHANGES_DTYPE = 1 << 7, /* the output may be any float dtype of the result's kind */

    /* For the built-in reductions only. */
    ELT_TRAIT_ON_ROWS = 1 << 8,
    ELT_TRAIT_ONE_RESULT = 1 << 9,      /* for each row */
    ELT_TRAIT_NEEDS_ELEMENTS = 1 << 10, /* an empty row is refused */
    ELT_TRAIT_TAKES_WEIGHTS = 1 << 11   /* all rows share the later inputs, which may be left out */
};

/* For the rows of ELT_OPS: ALL(REAL_ONLY, REFUSES_INTEGERS). */
#define ELT_TRAIT_ALL(...) ELT_JOIN_TRAITS(__VA_ARGS__, NONE, NONE, NONE, NONE, NONE)
#define ELT_JOIN_TRAITS(a, b, c, d, e, f, ...) \
    (ELT_TRAIT_##a | ELT_TRAIT_##b | ELT_TRAIT_##c | ELT_TRAIT_##d | ELT_TRAIT_##e | ELT_TRAIT_##f)

enum { ELT_MAX_INPUTS = 3, ELT_MAX_OUTPUTS = 2, ELT_MAX_PARAMS = 4 };

/* How an operand's dtype follows from the call's, which is the one that its variants are for. */
typedef enum elt_dtype_rule {
    ELT_AS_CALL = 0,
    ELT_AS_BOOL = 1,
    ELT_AS_REAL = 2,   /* its real part; for outputs only */
    ELT_AS_COMPLEX = 3 /* the complex dtype that holds it; for outputs only */
} elt_dtype_rule;

typedef struct elt_input_def {
    elt_dtype_rule dtype;
    double low, high; /* its benchmark range, unless both are 0 */
} elt_input_def;

/* The layout of every params struct whose fields are named in the op's definition. It ends after
 * the last of them. */
typedef struct elt_params {
    size_t size;
    double values[ELT_MAX_PARAMS];
} elt_params;

/* What such params are rounded to, once, before a kernel sees them. */
typedef enum elt_rounding {
    ELT_ROUND_TO_COMPUTE = 0, /* f32, or f64 for a dtype that needs it */
    ELT_ROUND_TO_DTYPE = 1    /* the call's dtype; +-DBL_MAX becomes its largest finite value */
} elt_rounding;

/* The largest errors in ULPs, by the input's dtype. 0.5 means correctly rounded. */
typedef struct elt_bounds {
    double narrow; /* real dtypes of fewer than 24 bits */
    double real;
    double c64; /* and narrower complex dtypes */
    double c128;
} elt_bounds;

typedef struct elt_wide {
    long double re, im;
} elt_wide;

/* An exact result to well under an ULP. For real inputs `is_complex` is 0 and `im` unused. */
typedef elt_wide (*elt_reference)(const elt_wide *inputs, int is_complex, const void *params);

typedef struct elt_op_def {
    size_t size; /* sizeof(elt_op_def) */
    const char *name;
    uint32_t inputs; /* 1 to 3 */
    uint32_t traits;
    elt_bounds max_ulp;
    double typical_low, typical_high; /* benchmark inputs are uniform between these */
    const void *default_params;       /* kernels get these when the caller gives none */
    elt_reference reference;

    uint32_t outputs;  /* 1 or 2; 0 stands for 1 */
    uint32_t revision; /* change it with the op's meaning, so that the tuner measures again */
    elt_input_def in[ELT_MAX_INPUTS];
    elt_dtype_rule out[ELT_MAX_OUTPUTS];
    elt_reference second_reference;

    /* With names, params are laid out as elt_params, checked and rounded, and the bindings take
     * them as keywords. Without, the caller's pointer reaches the kernel as it is. */
    const char *param_names[ELT_MAX_PARAMS];
    elt_rounding param_rounding;
} elt_op_def;

/* What the kernels of one op and dtype take. Operands that it lacks have no dtype and 0 bytes. */
typedef struct elt_signature {
    size_t size; /* sizeof(elt_signature), set by the caller */
    uint32_t inputs, outputs;
    elt_dtype in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS];
    uint32_t in_bytes[ELT_MAX_INPUTS], out_bytes[ELT_MAX_OUTPUTS]; /* of one element */
    size_t params_bytes; /* 0 if there are none, or only the op knows their size */
} elt_signature;

/* ---- Variants ---- */

typedef struct elt_variant_def elt_variant_def;

typedef struct elt_context {
    const elt_variant_def *variant; /* the one being called */
    const struct elt_call *call;    /* on a device: the stream, strides and casts; else NULL */
    size_t size;                    /* sizeof(elt_context) in the library */
    const void *third_in;
    void *second_out;
    uint64_t scalars; /* bit i: input i is a scalar; see ELT_VARIANT_TAKES_SCALARS */
} elt_context;

/* A scalar input holds its one value, repeated n times or for this many bytes if that is less. */
enum { ELT_SCALAR_BYTES = 1024 };

/* Computes n >= 1 results, in the default floating-point mode. On the CPU the arrays are contiguous
 * and aligned for their dtype. The outputs are disjoint, and each is disjoint from each input or,
 * with elements of the same size, equal to it. Operands that the op lacks are NULL. A result must
 * depend on that element's inputs alone.
 *
 * fill's params are one element. Named params are never NULL, and are already rounded. */
typedef elt_status (*elt_kernel)(size_t n, const void *a, const void *b, void *out,
                                 const void *params, const elt_context *context);

typedef enum elt_isa {
    ELT_ISA_SCALAR = 0, /* runs anywhere */
    ELT_ISA_AVX2 = 1,   /* with FMA and F16C */
    ELT_ISA_AVX512 = 2, /* F, DQ, BW and VL */
    ELT_ISA_NEON = 3,
    ELT_ISA_CUDA = 4
} elt_isa;

enum {
    ELT_VARIANT_FAST = 1 << 0,     /* meets only the fast tier's bound */
    ELT_VARIANT_PORTABLE = 1 << 1, /* the op's reproducible algorithm */
    ELT_VARIANT_REPLACES = 1 << 2, /* retires the variants of earlier plugins and the built-ins */
    ELT_VARIANT_RIVAL = 1 << 3,    /* runs only where a table or a pin names it */
    ELT_VARIANT_TAKES_SCALARS = 1 << 4, /* heeds context->scalars; others get them as arrays */

    /* One combination of a sweep. As a RIVAL it may miss the op's bound without being a fault.
     * Otherwise it is the sweep's default, and serves before the variants of other plugins. */
    ELT_VARIANT_SWEPT = 1 << 5,

    /* What a timing loop does not show of its cost to a program. */
    ELT_VARIANT_STREAMS =
        1 << 6, /* its stores bypass the caches, so no step of a formula uses it */
    ELT_VARIANT_LOOKS_UP = 1 << 7 /* it reads a table so large that it evicts the program's data */
};

/* Without a table, an op and dtype stay with the plugin that first served them, or the last that
 * replaced them. Its widest ISA serves, and of those variants the one registered last. */
struct elt_variant_def {
    size_t size; /* sizeof(elt_variant_def) */
    elt_op op;
    elt_dtype dtype;       /* of the inputs */
    const char *name;      /* ISA first, such as "avx2-poly-x2" */
    const char *algorithm; /* variants that share it give the same bits */
    elt_isa isa;
    uint32_t flags;
    elt_kernel kernel;
    size_t default_from; /* without a table, it is not used on outputs of fewer bytes */
    uint32_t revision;   /* change it with the code, so that the tuner measures again */
};

/* ---- Registration ---- */

typedef struct elt_host elt_host;

/* For use inside elt_plugin.init only, which must call no other elt_ function. After any failure
 * of an add_ hook the whole plugin is refused.
 *
 * An op may take the name of a built-in one. The name then means the plugin's op throughout the
 * process, and the built-in one is reached by its id and its typed calls. Any other name that is
 * taken is refused. */
struct elt_host {
    size_t size;
    elt_status (*add_dtype)(elt_host *host, const elt_dtype_def *def, elt_dtype *id);
    elt_status (*add_op)(elt_host *host, const elt_op_def *def, elt_op *id);
    elt_status (*add_variant)(elt_host *host, const elt_variant_def *def);
    elt_status (*find_dtype)(elt_host *host, const char *name, elt_dtype *id);
    elt_status (*find_op)(elt_host *host, const char *name, elt_op *id);
    elt_status (*describe)(elt_host *host, elt_op op, elt_dtype dtype, elt_signature *signature);
};

typedef struct elt_plugin {
    uint32_t version; /* ELT_PLUGIN_VERSION */
    const char *name;
    elt_status (*init)(elt_host *host);
} elt_plugin;

/* What a shared object defines to be a plugin. */
ELT_API extern const elt_plugin elt_plugin_entry;

/* Registers a plugin that is linked into the program. */
ELT_API elt_status elt_register_plugin(const elt_plugin *plugin);

#ifdef __cplusplus
}
#endif

#endif
