/* PTX, the language that nvcc compiles kernels to, as the interpreter holds it. It knows the part
 * of the PTX ISA that threads need which never meet, and ends the process on anything else. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define OPCODES(X) \
    X(abs) X(add) X(and) X(bfe) X(bfi) X(bra) X(call) X(copysign) X(cvt) X(cvta) X(div) X(fma) \
    X(ld) X(mad) X(max) X(min) X(mov) X(mul) X(neg) X(not) X(or) X(prmt) X(rcp) X(rem) X(ret) \
    X(rsqrt) X(selp) X(set) X(setp) X(shl) X(shr) X(sqrt) X(st) X(sub) X(xor)
#define MODIFIERS(X) \
    X(approx) X(ftz) X(global) X(hi) X(lo) X(local) X(NaN) X(nc) X(param) X(rmi) X(rn) X(rni) \
    X(rpi) X(rzi) X(to) X(uni) X(v2) X(v4) X(wide)
/* clang-format on */

#define X(name) PTX_##name,
typedef enum { OPCODES(X) } opcode;
enum { MODIFIERS(X) };
#undef X

typedef struct {
    enum { NO_TYPE, UNSIGNED, SIGNED, FLOAT, BFLOAT } kind;
    int bits;
    bool is_pair; /* of such numbers, in one register */
} value_type;

/* A comparison is the set of outcomes for which it holds. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* Whatever an operand names. Its value is a register's contents, a constant, the address of a
 * variable or parameter, or the position of a label. One thread runs at a time and no function is
 * recursive, so each needs only one. */
typedef struct {
    const char *name;
    uint64_t value;
    size_t bytes;              /* of a variable or parameter */
    struct function *function; /* if it is one */
} symbol;

enum { MOST_OPERANDS = 8 };

typedef struct {
    opcode code;
    uint32_t modifiers; /* a bit for each */
    value_type type, source_type;
    uint8_t comparison;
    uint8_t results, count; /* the operands before the first comma, and all of them */
    bool runs_if;           /* the guard has this value */
    const symbol *guard;    /* or NULL */
    int64_t offset;         /* of an address */
    symbol *operands[MOST_OPERANDS];
} instruction;

typedef struct function {
    const char *name;
    symbol *parameters[MOST_OPERANDS]; /* that of the result first */
    int parameter_count;
    instruction *body;
    size_t length;
} function;

static inline bool has(const instruction *i, int modifier) { return i->modifiers >> modifier & 1; }

static inline char *pointer(uint64_t address) { return (char *)(uintptr_t)address; /* NOLINT */ }

/* %tid.x, %ntid.x, %ctaid.x and %nctaid.x. */
extern symbol thread_index, block_size, block_index, grid_size;

_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* parse.c. The file is what `cuobjdump -ptx` prints. */
void read_ptx(const char *path);
const function *find_kernel(const char *name);

/* arithmetic.c: the result of an instruction that only reads its operands and writes one register.
 */
uint64_t compute(const instruction *i);
uint64_t as_type(uint64_t bits, value_type type); /* extended by zeros or by its sign */

/* execute.c */
void execute(const function *f);
