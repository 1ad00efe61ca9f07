/* elemtune-generate: what a build needs from a kernel's description. It is apart from the command
 * so that it needs nothing that the library does not. */
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>

#include "support/file.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/description/sources.h"

static const char usage[] =
    "Usage: elemtune-generate NAME.kernel\n\n"
    "Writes three files beside a kernel's description:\n\n"
    "  NAME_tuned.h  declares NAME_for\n"
    "  NAME_tuned.c  holds the hash of the kernel's code (.cc or .cu, as the source is)\n"
    "  NAME_tuned.d  lists for Make or Ninja the files that the hash covers\n\n"
    "  --check FILE           only check the description, and print its number of settings\n"
    "  --settings FILE MOST   for a sweep: print that number, the default and, if there are at\n"
    "                         most MOST, the settings\n";

typedef void writer(FILE *to, const kernel_description *k, const char *folder);

/* The path is relative, as the description's is, so that the folder can be moved. */
static const char *path_from(const char *folder, const char *path) {
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

static void write_sizes(FILE *to, const kernel_description *k, const char *type) {
    FOR_EACH_TEXT(size, k->sizes) {
        fprintf(to, "%s%s%s", size > k->sizes.at ? ", " : "", type, *size);
    }
}

static void write_header(FILE *to, const kernel_description *k, const char *folder) {
    fprintf(to,
            "/* Made by elemtune-generate from the description of %1$s. */\n"
            "#ifndef ELT_TUNED_%1$s\n"
            "#define ELT_TUNED_%1$s\n\n"
            "#include <elemtune/tunable.h>\n\n"
            "#include \"%2$s\"\n\n"
            "#ifdef __cplusplus\n"
            "extern \"C\" elt_tunable %1$s_tunable;\n"
            "#define ELT_VARIANT_AS(type, variant) reinterpret_cast<type>(variant)\n"
            "#else\n"
            "extern elt_tunable %1$s_tunable;\n"
            "#define ELT_VARIANT_AS(type, variant) ((type)(variant))\n"
            "#endif\n\n"
            "typedef __typeof__(%1$s) *%1$s_variant;\n\n"
            "/* The variant that the tuner chose for this shape, or else the default. */\n"
            "static inline %1$s_variant %1$s_for(",
            k->name, path_from(folder, *k->header.at));
    write_sizes(to, k, "size_t ");
    fputs(") {\n    const size_t elt_shape[] = {", to);
    write_sizes(to, k, "");
    fprintf(to,
            "};\n"
            "    const elt_function elt_chosen = elt_variant_for(&%1$s_tunable, elt_shape);\n"
            "    return ELT_VARIANT_AS(%1$s_variant, elt_chosen);\n"
            "}\n\n#endif\n",
            k->name);
}

static void write_record(FILE *to, const kernel_description *k, const char *folder) {
    (void)folder;
    fprintf(to, "/* Made by elemtune-generate from the description of %s. */\n", k->name);
    for (size_t i = 0; i < k->space.knobs.count; i++)
        fprintf(to, "#undef %s\n", k->space.knobs.items[i].name);
    fprintf(to,
            "#include \"%1$s_tuned.h\"\n\n"
            "elt_tunable %1$s_tunable = {\"%1$s\", 0x%2$016" PRIx64 "u, %3$zu, %4$s,\n"
            "    ELT_VARIANT_AS(elt_function, %1$s), NULL};\n",
            k->name, k->code, k->sizes.count,
            k->device == ELT_DEVICE_CUDA ? "ELT_DEVICE_CUDA" : "ELT_DEVICE_CPU");
}

static void write_for_make(FILE *to, const char *path) {
    for (const char *c = path; *c; c++)
        fprintf(to, "%s%c", *c == ' ' || *c == '#' ? "\\" : *c == '$' ? "$" : "", *c);
}

/* Make knows a target only by its spelling, so it gets that of the description's folder. A file
 * that has been deleted needs a rule of its own. */
static void write_dependencies(FILE *to, const kernel_description *k, const char *folder) {
    const char *given = k->document.path, *slash = strrchr(given, '/');
    SCOPED char *spelt = format_text("%.*s", slash ? (int)(slash + 1 - given) : 0, given);
    SCOPED char *absolute = format_text("%s/", folder);
    write_for_make(to, file_is_same(*spelt ? spelt : ".", folder) ? spelt : absolute);
    fprintf(to, "%s_tuned%s:", k->name, language_extension(k->language));
    FOR_EACH_TEXT(path, k->files) {
        fputs(" \\\n  ", to);
        write_for_make(to, *path);
    }
    fputc('\n', to);
    FOR_EACH_TEXT(path, k->files) {
        write_for_make(to, *path);
        fputs(":\n", to);
    }
}

/* A header that stays the same keeps its date, so that the program is not compiled again. */
static bool generate(const kernel_description *k, const char *folder, const char *extension,
                     writer *write) {
    SCOPED char *text = NULL, *path = format_text("%s/%s_tuned%s", folder, k->name, extension);
    size_t length;
    FILE *to = open_memstream(&text, &length);
    if (!to)
        exit(cli_error("out of memory"));
    write(to, k, folder);
    fclose(to);
    SCOPED char *before = write == write_header ? file_read(path, NULL) : NULL;
    return (before && strcmp(before, text) == 0) || file_replace_text(path, text);
}

static bool generate_all(const char *path) {
    kernel_description k;
    SCOPED char *real = description_open(path, &k) ? realpath(path, NULL) : NULL;
    const char *folder = real ? dirname(real) : NULL;
    const bool fine = folder && generate(&k, folder, ".h", write_header) &&
                      generate(&k, folder, ".d", write_dependencies) &&
                      generate(&k, folder, language_extension(k.language), write_record);
    description_release(&k);
    return fine;
}

static bool check(const char *path) {
    kernel_description k;
    const bool fine = description_read(path, &k);
    if (fine)
        printf("%zu\n", k.space.count);
    description_release(&k);
    return fine;
}

static void print_values(const knob_list *knobs, setting_id setting) {
    for (size_t i = 0; i < knobs->count; i++)
        printf("%s%c", knob_value(&knobs->items[i], setting), i + 1 < knobs->count ? ',' : '\n');
}

static bool list_settings(const char *path, size_t most) {
    document d;
    knob_space space = {0};
    setting_id usual;
    bool fine =
        document_open(&d, path, (const char *const[]){"knobs", "constraints", "default", NULL});
    const bool has_default = json_object_size(json_object_get(d.json, "default")) > 0;
    fine = fine && document_space(&d, &space) &&
           (!has_default || document_default(&d, &space, &usual));
    if (fine)
        printf("%zu\n%s", space.count, has_default ? "" : "-\n");
    if (fine && has_default)
        print_values(&space.knobs, usual);
    for (size_t i = 0; fine && space.count <= most && i < space.count; i++)
        print_values(&space.knobs, space.settings[i]);
    space_release(&space);
    json_decref(d.json);
    return fine;
}

int main(int argc, char **argv) {
    cli_command_name = "generate";
    bool fine = argc == 2 && strcmp(argv[1], "--help") == 0;
    if (argc == 2 && *argv[1] != '-')
        fine = generate_all(argv[1]);
    else if (argc == 3 && strcmp(argv[1], "--check") == 0)
        fine = check(argv[2]);
    else if (argc == 4 && strcmp(argv[1], "--settings") == 0)
        fine = list_settings(argv[2], strtoul(argv[3], NULL, 10));
    else
        fputs(usage, fine ? stdout : stderr);
    return fine ? EXIT_FINE : EXIT_USAGE;
}
