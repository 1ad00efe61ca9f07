#include "tuner/formulas/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/hash.h"
#include "runtime/base/loader.h"
#include "runtime/base/settings.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/compile/compile.h"
#include "tuner/formulas/source.h"

enum {
    MOST_WORDS = 64,         /* of a command */
    MOST_COMPILER_WORDS = 8, /* as in CC="ccache gcc" */
    MOST_UNROLLED = 2000     /* steps times vectors; more would take the compiler long */
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* ---- The ways ---- */

/* A cut leaves more registers to each op, and lets the CPU overlap more vectors of it. */
static const int kernels_in_a_part[MOST_CUTS] = {12, 2, 1};
static const int unrolls[] = {2, 4, 8};
_Static_assert(MOST_CUTS *COUNT_OF(unrolls) * MEMORY_USES < MOST_WAYS, "raise MOST_WAYS");

static void add_cut(formula_loops *l, cut c) {
    for (size_t i = 0; i < COUNT_OF(unrolls); i++)
        for (memory_use use = PLAIN; use < MEMORY_USES; use++)
            if (i == 0 || unrolls[i] * l->expr->step_count <= MOST_UNROLLED)
                l->ways[l->way_count++] = (way){(int)l->cut_count, unrolls[i], use, 0};
    l->cuts[l->cut_count++] = c;
}

formula_loops loops_plan(const elt_expr *e) {
    formula_loops l = {e, .way_count = 1};
    for (size_t i = 0; i < MOST_CUTS && elt_get_settings()->widest_isa != ELT_ISA_SCALAR; i++) {
        cut c = {kernels_in_a_part[i], .parts = allocate(e->step_count, sizeof *c.parts)};
        c.count = cut_into_parts(e, c.most_kernels, c.parts);
        if (c.count > (l.cut_count ? l.cuts[l.cut_count - 1].count : 0))
            add_cut(&l, c);
        else
            free(c.parts);
    }
    return l;
}

void loops_release(formula_loops *l) {
    for (size_t i = 0; i < l->cut_count; i++)
        free(l->cuts[i].parts);
    for (char **object = l->objects; *object; object++)
        free(*object);
}

void way_name(const formula_loops *l, way w, char name[WAY_NAME_SIZE]) {
    static const char *const uses[MEMORY_USES] = {"", "-prefetch", "-stream"};
    char cut_name[16] = "";
    if (w.cut > 0)
        snprintf(cut_name, sizeof cut_name, "-cut%d", l->cuts[w.cut].most_kernels);
    snprintf(name, WAY_NAME_SIZE, w.unroll ? "%s-compiled%s-x%d%s" : "the interpreter",
             elt_isa_name(elt_get_settings()->widest_isa), cut_name, w.unroll, uses[w.memory]);
}

/* ---- Sources ---- */

#define PART_NAME "cut%d_part%zu"

static bool is_new_loop(const way *ways, size_t i) {
    for (size_t k = 0; k < i; k++)
        if (ways[k].cut == ways[i].cut && ways[k].unroll == ways[i].unroll)
            return false;
    return ways[i].unroll > 0;
}

/* NULL if the cut has no part for that unit. */
static char *unit_source(const formula_loops *l, int index, unit_kind unit) {
    const cut *c = &l->cuts[index];
    char *text = NULL;
    size_t bytes;
    FILE *to = NULL;
    for (size_t p = 0; p < c->count; p++) {
        if (c->parts[p].unit != unit)
            continue;
        if (!to)
            write_unit_head(to = open_text(&text, &bytes), l->expr, unit);
        SCOPED char *name = format_text(PART_NAME, index, p);
        write_part(to, l->expr, c->parts[p], name);
        for (size_t i = 0; i < l->way_count; i++)
            if (l->ways[i].cut == index && is_new_loop(l->ways, i))
                fprintf(to, "QUICK_LOOP(%s, %d)\n", name, l->ways[i].unroll);
    }
    if (to)
        fclose(to);
    return text;
}

static void write_parts(FILE *to, const formula_loops *l, way w) {
    const cut *c = &l->cuts[w.cut];
    for (size_t p = 0; p < c->count; p++)
        fprintf(to, "DECLARE_PART(" PART_NAME ", %d)\n", w.cut, p, w.unroll);
    fprintf(to, "static const elt_part cut%d_x%d[] = {\n", w.cut, w.unroll);
    for (size_t p = 0; p < c->count; p++)
        fprintf(to, "    LIST_PART(" PART_NAME ", %d, %d, %d),\n", w.cut, p, w.unroll,
                c->parts[p].first, c->parts[p].end);
    fputs("    {0}};\n", to);
}

static char *variants_source(const formula_loops *l, const way *ways, size_t count) {
    char *text, name[WAY_NAME_SIZE];
    size_t bytes;
    FILE *to = open_text(&text, &bytes);
    fputs("#include \"formula/part.h\"\n", to);
    for (size_t i = 0; i < count; i++)
        if (is_new_loop(ways, i))
            write_parts(to, l, ways[i]);
    fputs("ELT_API const elt_formula_variant " ELT_FORMULA_VARIANTS "[] = {\n", to);
    FOR_EACH (const way, w, ways, count) {
        way_name(l, *w, name);
        fprintf(to, "    {\"%s\", %zuU", name, w->from);
        fprintf(to, w->unroll ? ", cut%d_x%d, %d, %d},\n" : "},\n", w->cut, w->unroll,
                w->memory != PLAIN, w->memory == STREAMING);
    }
    fputs("    {0}};\n", to);
    fclose(to);
    return text;
}

/* ---- Commands ---- */

const char *const *formula_compiler(void) {
    static const char *words[MOST_COMPILER_WORDS + 1];
    static const char *const usual[] = {"cc", "gcc", "clang"};
    static char *named;
    if (!named) {
        named = format_text("%s", getenv("CC") ? getenv("CC") : "");
        char *rest = named;
        for (size_t i = 0; i < MOST_COMPILER_WORDS; i++)
            words[i] = strtok_r(NULL, " \t", &rest);
        const bool is_named = words[0];
        words[0] = is_named ? find_compiler(words[0]) : NULL;
        for (size_t i = 0; i < COUNT_OF(usual) && !is_named && !words[0]; i++)
            words[0] = find_compiler(usual[i]);
    }
    return words[0] ? words : NULL;
}

/* An installation has it among the headers, and the source tree beside them. */
static char *variants_folder(void) {
    char *installed = format_text("%s/elemtune/variants", own_include_folder());
    if (file_is_folder(installed))
        return installed;
    free(installed);
    return format_text("%s/../variants", own_include_folder());
}

typedef struct {
    const char *words[MOST_WORDS];
    size_t count;
    char *variants, *isa; /* folders */
} command;

static void add_words(command *c, const char *const *words) {
    while (*words)
        c->words[c->count++] = *words++;
}
#define ADD(c, ...) add_words(c, (const char *const[]){__VA_ARGS__, NULL})

/* No product may be contracted with a sum, as it never is in the interpreter. */
static void start_command(command *c) {
    const elt_isa isa = elt_get_settings()->widest_isa;
    *c = (command){.variants = variants_folder()};
    c->isa = format_text("%s/%s", c->variants, elt_isa_name(isa));
    add_words(c, formula_compiler());
    ADD(c, GENERATED_SOURCE, "-std=gnu11", "-O2", "-w", "-fPIC", "-fvisibility=hidden",
        "-ffunction-sections", "-fdata-sections", "-falign-loops=32", "-ffp-contract=off",
        "-fno-math-errno", "-fno-tree-vectorize", "-I", own_include_folder(), "-I", c->variants,
        "-I", c->isa);
    if (isa == ELT_ISA_AVX2 || isa == ELT_ISA_AVX512)
        ADD(c, "-mavx2", "-mfma", "-mf16c");
    if (isa == ELT_ISA_AVX512)
        ADD(c, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl");
}

/* The job owns the source. */
static compile_job job_for(const formula_loops *l, const command *c, const char *source) {
    uint64_t key = elt_hash_word(compiler_hash(c->words[0]), elt_formula_key(l->expr));
    for (size_t i = 0; i < c->count; i++)
        key = elt_hash_bytes(key, c->words[i], strlen(c->words[i]));
    return (compile_job){elt_hash_bytes(key, source, strlen(source)), c->words, source,
                         .extension = ".c"};
}

/* Moves the outputs to `paths`, and releases the rest of the command and the jobs. */
static isolation_end run_jobs(command *c, compile_job *jobs, size_t count, const char *title,
                              double deadline, char **paths) {
    isolation_end end = compile_all(jobs, count, deadline);
    FOR_EACH (compile_job, job, jobs, count) {
        if (job->error && end != ISOLATION_FAILED) {
            SCOPED char *summary = compile_error_summary(job->error);
            cli_error("%s: %s", title, summary);
            end = ISOLATION_FAILED;
        }
        if (job->path)
            *paths++ = job->path;
        free(job->error);
        free((char *)job->text);
    }
    free(c->isa);
    free(c->variants);
    return end;
}

isolation_end loops_compile(formula_loops *l, const char *title, double deadline) {
    command c;
    start_command(&c);
    ADD(&c, "-c");
    compile_job jobs[MOST_CUTS * UNITS];
    size_t count = 0;
    for (int index = 0; index < (int)l->cut_count; index++)
        for (unit_kind unit = 0; unit < UNITS; unit++) {
            const char *source = unit_source(l, index, unit);
            if (source)
                jobs[count++] = job_for(l, &c, source);
        }
    return run_jobs(&c, jobs, count, title, deadline, l->objects);
}

/* Only the loops that the ways use are kept, so that a program has little to read. */
isolation_end loops_link(const formula_loops *l, const way *ways, size_t count, const char *title,
                         double deadline, char **library) {
    command c;
    start_command(&c);
    add_words(&c, (const char *const *)l->objects);
    ADD(&c, "-shared", "-nostartfiles", "-Wl,--gc-sections,--as-needed,--no-undefined", "-lm");
    compile_job job = job_for(l, &c, variants_source(l, ways, count));
    *library = NULL;
    return run_jobs(&c, &job, 1, title, deadline, library);
}

const elt_formula_variant *library_load(const char *library) {
    void *object = elt_open_object(library);
    if (!object)
        isolation_fail("%s", elt_last_error());
    return dlsym(object, ELT_FORMULA_VARIANTS);
}
