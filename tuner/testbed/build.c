#include "tuner/testbed/build.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/compile/compile.h"
#include "tuner/testbed/problem.h"
#include "tuner/testbed/shared_state.h"

/* A job, with what it points to. */
typedef struct {
    text_list command;
    char *text;
} job_parts;

typedef struct {
    size_t count;
    compile_job *jobs;
    job_parts *parts;
} job_list;

static job_list jobs_create(size_t most) {
    return (job_list){0, allocate(most, sizeof(compile_job)), allocate(most, sizeof(job_parts))};
}

/* Takes over the command and the text. Our own headers are part of the key by their version. */
static uint64_t jobs_add(job_list *list, const builder *b, text_list command, char *text,
                         language l) {
    uint64_t key =
        elt_hash_word(b->key, ELT_VERSION_MAJOR << 16 | ELT_VERSION_MINOR << 8 | ELT_VERSION_PATCH);
    FOR_EACH_TEXT(word, command) { key = elt_hash_bytes(key, *word, strlen(*word)); }
    key = text ? elt_hash_bytes(key, text, strlen(text)) : key;
    list->parts[list->count] = (job_parts){command, text};
    list->jobs[list->count++] = (compile_job){.key = key,
                                              .command = (const char *const *)command.at,
                                              .text = text,
                                              .extension = language_extension(l)};
    return key;
}

/* Code that was compiled after an edit must not stay in the cache under the old hash. */
static isolation_end jobs_run(const job_list *list, const builder *b, double deadline) {
    const isolation_end end = compile_all(list->jobs, list->count, deadline);
    if (description_stamp(b->kernel) == b->stamp)
        return end;
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].path)
            unlink(list->jobs[i].path);
    cli_error("a file of %s has just changed: run this again", b->kernel->name);
    return ISOLATION_FAILED;
}

static void jobs_release(job_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        compile_job_release(&list->jobs[i]);
        texts_release(&list->parts[i].command);
        free(list->parts[i].text);
    }
    free(list->parts);
    free(list->jobs);
}

/* ---- Commands ---- */

static void add_words(text_list *command, const char *words) {
    for (; *(words += strspn(words, " ")); words += strcspn(words, " "))
        texts_add(command, "%.*s", (int)strcspn(words, " "), words);
}

/* The options suit only the kernel's own language. Warnings are for the kernel's own build. */
static text_list start_command(const builder *b, language l) {
    const kernel_description *k = b->kernel;
    text_list command = {0};
    texts_add(&command, "%s", b->compiler);
    if (l == k->language)
        texts_add_all(&command, "", k->options);
    else
        add_words(&command, "-O2");
    add_words(&command, k->language == LANGUAGE_CUDA
                            ? "-w -Xcompiler -fPIC -Xcompiler -fvisibility=hidden"
                            : "-w -fPIC -fvisibility=hidden");
    texts_add_all(&command, "-D", k->definitions);
    texts_add(&command, "-I%s", own_include_folder()); /* before those of any other version */
    texts_add_all(&command, "-I", k->includes);
    return command;
}

static text_list setting_command(const builder *b, setting_id setting) {
    text_list command = start_command(b, b->kernel->language);
    const knob_list *knobs = &b->kernel->space.knobs;
    FOR_EACH (const knob, k, knobs->items, knobs->count)
        texts_add(&command, "-D%s=%s", k->name, knob_value(k, setting));
    return command;
}

/* An object calls its own functions, though the program has the default under the same name. */
static void add_linking(text_list *command, const kernel_description *k) {
    add_words(command,
              "-shared -Xlinker -Bsymbolic -Xlinker --no-undefined -Xlinker --exclude-libs=ALL");
    texts_add_all(command, "", k->libraries);
    FOR_EACH_TEXT(library, k->libraries) {
        if (**library == '/' && is_shared_library(*library)) {
            add_words(command, "-Xlinker");
            texts_add(command, "-rpath=%.*s", (int)(strrchr(*library, '/') - *library), *library);
        }
    }
    add_words(command, "-lm");
}

#define EXPORTED \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\n__attribute__((visibility(\"default\")))"

/* The first source, and a pointer to the kernel under a name that every variant shares. */
static char *variant_text(const kernel_description *k) {
    return format_text("#include \"%s\"\n" EXPORTED "\nvoid (*const " ELT_VARIANT_SYMBOL
                       ")(void) = (void (*)(void))%s;\n",
                       *k->sources.at, k->name);
}

static text_list variant_command(const builder *b, setting_id setting) {
    const text_list sources = b->kernel->sources;
    text_list command = setting_command(b, setting);
    texts_add(&command, GENERATED_SOURCE);
    texts_add_all(&command, "", (text_list){sources.at + 1, sources.count - 1});
    return command;
}

/* `more` is an object to link in, or NULL. */
static uint64_t add_variant(job_list *list, const builder *b, setting_id setting,
                            const char *more) {
    const kernel_description *k = b->kernel;
    text_list command = variant_command(b, setting);
    if (more)
        texts_add(&command, "%s", more);
    add_linking(&command, k);
    if (more && k->language == LANGUAGE_C && language_of(*k->harness.at) == LANGUAGE_CXX)
        add_words(&command, "-lstdc++");
    return jobs_add(list, b, command, variant_text(k), k->language);
}

/* The default, as check_shared_state needs it. */
static void add_sections(job_list *list, const builder *b) {
    text_list command = variant_command(b, b->kernel->default_setting);
    add_words(&command, "-r -nostdlib -ffunction-sections -fdata-sections -fno-common -fno-inline "
                        "-fno-lto");
    jobs_add(list, b, command, variant_text(b->kernel), b->kernel->language);
}

/* It defines a `harness`. The default is reached through its pointer, since a harness in C could
 * not name a function of C++. */
static char *harness_text(const kernel_description *k) {
    SCOPED char *reference =
        k->reference ? format_text("__typeof__(%1$s) %2$s;\n"
                                   "static const elt_any elt_reference_function = (elt_any)%2$s;\n",
                                   k->name, k->reference)
                     : format_text("extern const elt_any elt_reference_function "
                                   "__asm__(\"" ELT_VARIANT_SYMBOL "\");\n");
    return format_text("#include \"%1$s\"\n"
                       "typedef void (*elt_any)(void);\n"
                       "%3$s"
                       "static void elt_call_harness(elt_trial *elt_t, elt_any elt_f, "
                       "const size_t *elt_s) {\n"
                       "    %2$s_trial(elt_t, (__typeof__(%2$s) *)elt_f, elt_s);\n"
                       "}\n"
                       "struct elt_harness_entry {\n"
                       "    void (*elt_call)(elt_trial *, elt_any, const size_t *);\n"
                       "    const elt_any *elt_reference;\n"
                       "};\n" EXPORTED "\nconst struct elt_harness_entry " HARNESS_SYMBOL
                       " = {elt_call_harness, &elt_reference_function};\n",
                       *k->harness.at, k->name, reference);
}

static void add_harness_object(job_list *list, const builder *b) {
    const language l = language_of(*b->kernel->harness.at);
    text_list command = start_command(b, l);
    add_words(&command, l == LANGUAGE_C && b->kernel->language == LANGUAGE_CXX ? "-c -x c" : "-c");
    texts_add(&command, GENERATED_SOURCE);
    jobs_add(list, b, command, harness_text(b->kernel), l);
}

/* ---- Opening ---- */

/* On another machine than the build's, the compiler may lie elsewhere or have another name. */
static char *choose_compiler(const kernel_description *k) {
    static const char *const variables[] = {"CC", "CXX", "CUDACXX"}, *const usual[] = {"cc", "c++",
                                                                                       "nvcc"};
    char *found = k->compiler ? find_compiler(k->compiler) : NULL;
    const char *other = getenv(variables[k->language]);
    other = other && *other ? other : usual[k->language];
    if (!found && (found = find_compiler(other)) && k->compiler)
        cli_error("warning: there is no %s here, so %s compiles", k->compiler, found);
    if (!found)
        document_refuse(&k->document, "compiler",
                        "there is no %s on this machine: install it, or set %s",
                        k->compiler ? k->compiler : other, variables[k->language]);
    return found;
}

/* `needed` names the first jobs, which must compile, and ends with NULL. */
static isolation_end run_or_complain(const job_list *list, const builder *b, double deadline,
                                     const char *const needed[]) {
    const isolation_end end = jobs_run(list, b, deadline);
    for (size_t i = 0; end == ISOLATION_DONE && needed[i]; i++)
        if (list->jobs[i].error) {
            cli_error("%s: %s does not compile: %.8000s", b->kernel->name, needed[i],
                      list->jobs[i].error);
            return ISOLATION_FAILED;
        }
    return end;
}

isolation_end builder_open(builder *b, const kernel_description *kernel, double deadline) {
    *b = (builder){kernel, choose_compiler(kernel), .stamp = description_stamp(kernel),
                   .by_default = entrant_for(kernel->default_setting)};
    if (!b->compiler)
        return ISOLATION_FAILED;
    b->key = elt_hash_word(kernel->code, compiler_hash(b->compiler));
    job_list parts = jobs_create(2), whole = jobs_create(2);
    b->by_default.key = add_variant(&parts, b, kernel->default_setting, NULL);
    add_harness_object(&parts, b);
    isolation_end end =
        run_or_complain(&parts, b, deadline, (const char *[]){"the default", "the harness", NULL});
    if (end == ISOLATION_DONE) {
        /* The default's sources may hold the reference, or something else that the harness needs.
         */
        b->harness_key = add_variant(&whole, b, kernel->default_setting, parts.jobs[1].path);
        if (kernel->language != LANGUAGE_CUDA)
            add_sections(&whole, b);
        end = run_or_complain(&whole, b, deadline, (const char *[]){"the harness", NULL});
    }
    if (end == ISOLATION_DONE && whole.jobs[1].path &&
        !check_shared_state(kernel, whole.jobs[1].path))
        end = ISOLATION_FAILED;
    jobs_release(&whole);
    jobs_release(&parts);
    return end;
}

void builder_close(builder *b) { free(b->compiler); }

/* ---- Entrants ---- */

static void fail_entrant(entrant *e, const char *format, const char *detail) {
    e->verdict.passed = false;
    snprintf(e->verdict.failure, sizeof e->verdict.failure, format, detail);
}

isolation_end build_entrants(const builder *b, entrant *entrants, size_t count, double deadline) {
    job_list list = jobs_create(count);
    for (size_t i = 0; i < count; i++)
        if (!entrants[i].key)
            add_variant(&list, b, entrants[i].setting, NULL);
    const isolation_end end = jobs_run(&list, b, deadline);
    const compile_job *job = list.jobs;
    for (entrant *e = entrants; end == ISOLATION_DONE && e < entrants + count; e++) {
        if (e->key)
            continue;
        SCOPED char *summary = job->error ? compile_error_summary(job->error) : NULL;
        if (summary)
            fail_entrant(e, "it does not compile: %s", summary);
        else
            e->key = job->key;
        job++;
    }
    jobs_release(&list);
    return end;
}

/* The next path of a rule for Make, with its escapes undone in place; or NULL. */
static char *next_path(char **rule) {
    char *from = *rule;
    while (isspace((unsigned char)*from) || (from[0] == '\\' && from[1] == '\n'))
        from++;
    char *const path = from, *to = from;
    for (; *from && !isspace((unsigned char)*from); *to++ = *from++)
        from += (from[0] == '\\' && (from[1] == ' ' || from[1] == '#')) ||
                (from[0] == '$' && from[1] == '$');
    *rule = from + (*from != '\0');
    *to = '\0';
    return *path ? path : NULL;
}

static bool is_ours(const char *path) {
    const size_t length = strlen(own_include_folder());
    return strncmp(path, own_include_folder(), length) == 0 &&
           strncmp(path + length, "/elemtune", strlen("/elemtune")) == 0;
}

static void judge_rule(const builder *b, const compile_job *job, entrant *e) {
    size_t bytes = 0;
    SCOPED char *contents = job->path ? file_read(job->path, &bytes) : NULL;
    char *rule = contents ? strchr(contents, ':') : NULL;
    if (!rule) {
        fail_entrant(e, "the compiler cannot list its headers%s", "");
        return;
    }
    contents[bytes - sizeof job->key] = '\0'; /* the cache's seal */
    rule++;
    for (const char *path; (path = next_path(&rule));)
        if (!description_covers(b->kernel, path) && !is_ours(path))
            fail_entrant(
                e, "it includes %s in a way that the hash cannot follow: list that under DEPENDS",
                path);
}

isolation_end check_coverage(const builder *b, entrant *entrants, size_t count, double deadline) {
    const text_list sources = b->kernel->sources;
    job_list list = jobs_create(count * sources.count);
    for (size_t i = 0; i < count * sources.count; i++) {
        text_list command = setting_command(b, entrants[i / sources.count].setting);
        add_words(&command, "-MM");
        texts_add(&command, "%s", sources.at[i % sources.count]);
        jobs_add(&list, b, command, NULL, b->kernel->language);
    }
    const isolation_end end = jobs_run(&list, b, deadline);
    for (size_t i = 0; end == ISOLATION_DONE && i < list.count; i++)
        judge_rule(b, &list.jobs[i], &entrants[i / sources.count]);
    jobs_release(&list);
    return end;
}
