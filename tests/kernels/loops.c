/* Lengths, alignments and aliasing. Each array lies between two pages that fault when touched, and
 * each result must be what the element gives in a call of its own. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/memory.h"
#include "tests/kernels/support.h"

enum {
    VECTOR_BYTES = 64,
    UNROLLED_BYTES = 8 * VECTOR_BYTES, /* the most that any loop takes at once */
    LONG_BYTES = 5 * UNROLLED_BYTES,   /* enough for a loop to align its stores */
    ROOM_BYTES = 1 << 16,              /* a multiple of every page size */
    UNWRITTEN = 0xa5
};

typedef enum { INPUT_A, INPUT_B, INPUT_C, OUTPUT, ROOMS } room;
static char *rooms[ROOMS];

static void map_rooms(void) {
    const size_t page = (size_t)getpagesize();
    for (room r = 0; r < ROOMS; r++) {
        char *all =
            mmap(NULL, ROOM_BYTES + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_ptr_not_equal(all, MAP_FAILED);
        rooms[r] = all + page;
        assert_int_equal(mprotect(rooms[r], ROOM_BYTES, PROT_READ | PROT_WRITE), 0);
    }
}

static char *at_start(room r, size_t offset) { return rooms[r] + offset; }
static char *at_end(room r, size_t bytes) { return rooms[r] + ROOM_BYTES - bytes; }

/* A vector holds the parts of complex numbers, or the narrower side of a cast. */
static size_t elements_in(const subject *s, size_t bytes) {
    return bytes / (s->in->bytes / parts_of(s->in));
}

static bool is_unwritten(const char *from, const char *to) {
    return from == to ||
           ((unsigned char)*from == UNWRITTEN && memcmp(from, from + 1, to - from - 1) == 0);
}

/* Copies the inputs to where `placed` says, runs, and looks at the output and all around it. */
static bool check_placed(const subject *s, const elt_variant *v, arrays expected, arrays placed,
                         const char *how) {
    char *const out = placed.out, *const end = out + placed.n * s->out->bytes;
    char *const below = out - rooms[OUTPUT] < UNROLLED_BYTES ? rooms[OUTPUT] : out - UNROLLED_BYTES;
    char *const above =
        at_end(OUTPUT, 0) - end < UNROLLED_BYTES ? at_end(OUTPUT, 0) : end + UNROLLED_BYTES;
    const int count = operand_count(s);
    memset(below, UNWRITTEN, above - below);
    for (int k = 0; k < count && placed.in[k]; k++)
        memcpy(placed.in[k], expected.in[k], placed.n * operand_bytes(s, k));
    run(s, v, slice_of(s, placed, 0, placed.n)); /* without an input that the op lacks */

    bool kept = is_unwritten(below, out) && is_unwritten(end, above);
    for (int k = 0; k < count && placed.in[k]; k++)
        kept &= placed.in[k] == out ||
                memcmp(placed.in[k], expected.in[k], placed.n * operand_bytes(s, k)) == 0;
    if (!kept)
        complain(v, "%s, a call on %zu elements wrote outside its output", how, placed.n);
    expected.n = placed.n;
    return kept && expect_bits(s, v, expected, out, "%s, at offset %zu", how,
                               (size_t)(out - rooms[OUTPUT]) % VECTOR_BYTES);
}

typedef bool placement_check(const subject *s, const elt_variant *v, arrays expected);

/* Once on inputs that keep to a loop's usual path, and once with rare lanes among them. */
static void check_variants(const test_cell *cell, placement_check *check) {
    static const size_t spacings[] = {0, 29};
    const subject *s = &cell->subject;
    if (!rooms[OUTPUT])
        map_rooms();
    warm_up(cell);
    const arrays expected = new_arrays(s, elements_in(s, LONG_BYTES));
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        draw_inputs(s, expected, spacings[i]);
        FOR_EACH_TESTED(v, cell) {
            if (!repeats_short_calls(cell, v))
                run_in_pieces(s, v, expected, 1);
            check(s, v, expected);
        }
    }
    free_arrays(expected);
}

/* The scalar loop is a plain `for`, and slow. A GPU's heads and tails are under 16 bytes. */
static size_t longest(const subject *s, const elt_variant *v) {
    if (v->def.isa == ELT_ISA_CUDA)
        return elements_in(s, VECTOR_BYTES + 16);
    const bool is_plain = v->plugin == 0 && v->def.isa == ELT_ISA_SCALAR;
    return elements_in(s, is_plain ? VECTOR_BYTES : 2 * UNROLLED_BYTES + VECTOR_BYTES);
}

static bool check_lengths(const subject *s, const elt_variant *v, arrays expected) {
    bool fine = true;
    for (size_t n = 1; n <= longest(s, v) && fine; n++) {
        arrays first = {n, {0}, at_start(OUTPUT, 0)},
               last = {n, {0}, at_end(OUTPUT, n * s->out->bytes)};
        for (int k = 0; k < operand_count(s); k++) {
            first.in[k] = at_start(INPUT_A + k, 0);
            last.in[k] = at_end(INPUT_A + k, n * operand_bytes(s, k));
        }
        fine = check_placed(s, v, expected, first, "just after a guard page") &&
               check_placed(s, v, expected, last, "just before a guard page");
    }
    return fine;
}

/* Each array meets every offset, since odd factors permute them. */
static bool check_offsets(const subject *s, const elt_variant *v, arrays expected) {
    bool fine = true;
    for (size_t i = 0; i < VECTOR_BYTES / s->in->alignment && fine; i++) {
        const size_t in = s->in->alignment, out = s->out->alignment;
        arrays placed = {1 + 5 * i % elements_in(s, VECTOR_BYTES),
                         {at_start(INPUT_A, (3 * i + 1) * in % VECTOR_BYTES),
                          at_start(INPUT_B, (5 * i + 2) * in % VECTOR_BYTES),
                          at_start(INPUT_C, (7 * i + 3) * in % VECTOR_BYTES)},
                         at_start(OUTPUT, UNROLLED_BYTES + i * out % VECTOR_BYTES)};
        fine = check_placed(s, v, expected, placed, "misaligned");
        placed.n = longest(s, v) > elements_in(s, VECTOR_BYTES) ? expected.n - i : placed.n;
        fine = fine && check_placed(s, v, expected, placed, "misaligned");
    }
    return fine;
}

/* Bit k of `aliased` puts input k in the output. */
static bool check_aliased(const subject *s, const elt_variant *v, arrays expected, int aliased) {
    bool fine = true;
    for (size_t n = expected.n; n > 0 && fine; n = n * 2 / 3) {
        arrays placed = {n, {0}, at_end(OUTPUT, n * s->out->bytes)};
        for (int k = 0; k < operand_count(s); k++)
            placed.in[k] = aliased >> k & 1 ? placed.out : rooms[INPUT_A + k];
        fine = check_placed(s, v, expected, placed, "in place");
    }
    return fine;
}

/* The verifier does this too, but not for a GPU's variants, and not beside a guard page. */
static bool check_in_place(const subject *s, const elt_variant *v, arrays expected) {
    bool fine = true;
    for (int k = 0; k < operand_count(s) && fine; k++)
        fine = operand_bytes(s, k) != s->out->bytes || check_aliased(s, v, expected, 1 << k);
    if (!fine || s->def->inputs != 2)
        return fine;
    expected.in[0] = expected.in[1];
    expected.out = allocate(expected.n, s->out->bytes);
    run(s, v, expected);
    fine = check_aliased(s, v, expected, 1 | 2);
    free(expected.out);
    return fine;
}

CELL_TEST(every_length) { check_variants(cell, check_lengths); }
CELL_TEST(every_misalignment) { check_variants(cell, check_offsets); }

CELL_TEST(in_place) {
    if (cell->subject.def->inputs > 0 && cell->subject.in->bytes == cell->subject.out->bytes)
        check_variants(cell, check_in_place);
}

/* Kernels are promised an element, so it is for the runtime not to call them. */
CELL_TEST(no_elements_touch_no_memory) {
    const subject *s = &cell->subject;
    if (!rooms[OUTPUT])
        map_rooms();
    char *const nowhere = at_end(OUTPUT, 0);
    elt_call call =
        elt_call_on(s->op, &s->signature, 0,
                    &(elt_arrays){.in = {nowhere, nowhere, nowhere}, .out = {nowhere, nowhere}});
    call.params = at_end(INPUT_B, 0);
    assert_int_equal(elt_apply(&call), ELT_OK);
}

TEST_GROUP(loops, cmocka_unit_test(no_elements_touch_no_memory), cmocka_unit_test(every_length),
           cmocka_unit_test(every_misalignment), cmocka_unit_test(in_place))
