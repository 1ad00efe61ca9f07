#include "tuner/description/sources.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These differ between machines of one class, and a program runs with whichever it finds. */
static bool is_of_system(const char *path) {
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib") ||
           starts_with(path, "/lib/") || starts_with(path, "/lib64/") ||
           starts_with(path, "/usr/local/cuda");
}

bool is_shared_library(const char *path) {
    return *path != '-' && (fnmatch("*.so", path, 0) == 0 || fnmatch("*.so.[0-9]*", path, 0) == 0);
}

static bool is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static char *path_from(const char *folder, const char *path) {
    return *path == '/' ? format_text("%s", path) : format_text("%s/%s", folder, path);
}

static void replace(char **text, char *by) {
    free(*text);
    *text = by;
}

/* ---- Paths ---- */

/* A file that is not where it was may have been carried beside the description. */
static bool find_file(const document *d, const char *key, const char *folder, char **path) {
    char *found = path_from(folder, *path);
    const char *slash = strrchr(*path, '/');
    if (!is_file(found) && slash)
        replace(&found, path_from(folder, slash + 1));
    const bool fine =
        is_file(found)
            ? !strpbrk(found, "\"\\\n") || document_refuse(d, key, "no #include can name %s", found)
            : document_refuse(d, key, "there is no file %s, from %s", *path, folder);
    replace(path, found);
    return fine;
}

static bool find_files(const document *d, const char *key, const char *folder, text_list paths) {
    FOR_EACH_TEXT(path, paths) {
        if (!find_file(d, key, folder, path))
            return false;
    }
    return true;
}

/* What follows a flag, in the same word or in the next; or NULL if the word is not that flag. */
static const char *argument_of(const char *flag, char ***word) {
    if (!starts_with(**word, flag))
        return NULL;
    const char *rest = **word + strlen(flag), *next = (*word)[1];
    if (*rest || !next)
        return rest;
    ++*word;
    return next;
}

/* Folders move from the options to the includes, and a forced header is depended on. */
static void find_in_options(kernel_description *k, const char *folder) {
    text_list kept = {0};
    FOR_EACH_TEXT(word, k->options) {
        const char *path;
        if ((path = argument_of("-I", &word)) || (path = argument_of("-isystem", &word)) ||
            (path = argument_of("-iquote", &word))) {
            texts_add(&k->includes, "%s", path);
        } else if (strcmp(*word, "-include") == 0 && word[1]) {
            SCOPED char *header = path_from(folder, *++word);
            texts_add(&kept, "-include");
            texts_add(&kept, "%s", is_file(header) ? header : *word);
        } else {
            texts_add(&kept, "%s", *word);
        }
    }
    texts_release(&k->options);
    k->options = kept;
    FOR_EACH_TEXT(path, k->includes) {
        replace(path, path_from(folder, *path));
        if (!file_is_folder(*path))
            replace(path, format_text("%s", folder));
    }
}

/* As the linker would find it, if it is in one of the folders. */
static void add_named_library(text_list *libraries, text_list folders, const char *name) {
    FOR_EACH_TEXT(folder, folders) {
        for (int is_archive = 0; is_archive < 2; is_archive++) {
            SCOPED char *path = format_text("%s/lib%s.%s", *folder, name, is_archive ? "a" : "so");
            if (is_file(path)) {
                texts_add(libraries, "%s", path);
                return;
            }
        }
    }
    texts_add(libraries, "-l%s", name);
}

static bool find_libraries(kernel_description *k, const char *folder) {
    text_list folders = {0}, found = {0};
    bool fine = true;
    FOR_EACH_TEXT(word, k->libraries) {
        const char *path = argument_of("-L", &word);
        SCOPED char *absolute = path ? path_from(folder, path) : NULL;
        if (absolute)
            texts_add(&folders, "%s", absolute);
    }
    FOR_EACH_TEXT(word, k->libraries) {
        const bool is_path = **word != '-' && (strchr(*word, '/') || is_shared_library(*word) ||
                                               fnmatch("*.[ao]", *word, 0) == 0);
        if (argument_of("-L", &word))
            continue;
        if (strcmp(*word, "-Xlinker") == 0 && word[1]) {
            texts_add_all(&found, "", (text_list){word++, 2});
        } else if (is_path) {
            fine = fine && find_file(&k->document, "libraries", folder, word);
            texts_add(&found, "%s", *word);
        } else if (**word != '-' || starts_with(*word, "-l")) {
            add_named_library(&found, folders, *word + (**word == '-' ? 2 : 0));
        } else {
            texts_add(&found, "%s", *word);
        }
    }
    texts_release(&folders);
    texts_release(&k->libraries);
    k->libraries = found;
    return fine;
}

/* ---- The hash ---- */

static void hash_text(kernel_description *k, const char *text) {
    k->code = elt_hash_bytes(k->code, text ? text : "", text ? strlen(text) : 0);
}

/* Gives its contents, or NULL if it is covered already. What cannot be read will not compile. */
static char *hash_file(kernel_description *k, const char *path) {
    SCOPED char *real = realpath(path, NULL);
    size_t bytes;
    char *contents = real && !texts_have(k->files, real) ? file_read(real, &bytes) : NULL;
    if (contents) {
        texts_add(&k->files, "%s", real);
        k->code = elt_hash_bytes(k->code, contents, bytes);
    }
    return contents;
}

static void hash_source(kernel_description *k, const char *path);

/* `beside` is the folder to try first, or NULL. Our own headers go with the library's version. */
static void hash_header(kernel_description *k, const char *beside, const char *name) {
    if (starts_with(name, "elemtune/") || strcmp(name, "elemtune.h") == 0)
        return;
    for (size_t i = beside ? 0 : 1; i <= k->includes.count; i++) {
        SCOPED char *path = path_from(i ? k->includes.at[i - 1] : beside, name);
        if (!is_file(path))
            continue;
        if (!is_of_system(path))
            hash_source(k, path);
        return;
    }
}

/* Any other line than an #include may name a header too, for an #include of a macro. */
static void hash_headers_named_in(kernel_description *k, const char *folder, const char *line) {
    const bool is_include = strstr(line, "include") || strstr(line, "embed");
    for (const char *open = line; (open = strpbrk(open, "\"<")); open++) {
        SCOPED char *name =
            format_text("%.*s", (int)strcspn(open + 1, *open == '<' ? ">" : "\""), open + 1);
        if (is_include ||
            fnmatch("*.@(h|hh|hpp|hxx|cuh|inc|inl|def|c|cc|cpp|cu)", name, FNM_EXTMATCH) == 0)
            hash_header(k, *open == '"' ? folder : NULL, name);
    }
}

static void hash_source(kernel_description *k, const char *path) {
    SCOPED char *contents = hash_file(k, path), *copy = format_text("%s", path);
    const char *folder = dirname(copy);
    for (char *rest = contents, *line; (line = strsep(&rest, "\n"));)
        if (line[strspn(line, " \t\xef\xbb\xbf")] == '#')
            hash_headers_named_in(k, folder, line);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const knob *)a)->name, ((const knob *)b)->name);
}

/* A choice holds only among the settings that the user allowed. The order of knobs is no matter. */
static void hash_space(kernel_description *k, const char *source_folder) {
    const size_t count = k->space.knobs.count;
    SCOPED knob *sorted =
        memcpy(allocate(count, sizeof *sorted), k->space.knobs.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_name);
    FOR_EACH (const knob, each, sorted, count) {
        hash_text(k, each->name);
        hash_text(k, knob_value(each, k->default_setting));
        for (size_t i = 0; i < each->count; i++) {
            hash_text(k, each->values[i]);
            hash_headers_named_in(k, source_folder, each->values[i]);
        }
    }
    text_list constraints = {0};
    document_texts(&k->document, "constraints", false, &constraints);
    FOR_EACH_TEXT(text, constraints) { hash_text(k, *text); }
    texts_release(&constraints);
}

static void hash_build(kernel_description *k, const char *source_folder) {
    hash_text(k, k->compiler ? basename((char *)k->compiler) : NULL);
    hash_text(k, k->compiler_version);
    FOR_EACH_TEXT(word, k->options) {
        const bool is_forced = word > k->options.at && strcmp(word[-1], "-include") == 0;
        if (is_forced)
            hash_header(k, source_folder, *word);
        else
            hash_text(k, *word);
    }
    FOR_EACH_TEXT(text, k->definitions) {
        hash_text(k, *text);
        hash_headers_named_in(k, source_folder, *text);
    }
    FOR_EACH_TEXT(word, k->libraries) {
        if (**word == '/' && is_file(*word) && !is_of_system(*word))
            free(hash_file(k, *word));
        else
            hash_text(k, **word == '/' ? strrchr(*word, '/') : *word);
    }
}

static void hash_all(kernel_description *k) {
    SCOPED char *copy = format_text("%s", *k->sources.at);
    const char *source_folder = dirname(copy);
    k->code = elt_hash_word(elt_hash_word(k->language, k->device), k->sizes.count);
    hash_text(k, k->name);
    hash_text(k, k->reference);
    const text_list roots[] = {k->sources, k->header, k->harness, k->depends};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
        FOR_EACH_TEXT(path, roots[i]) { hash_source(k, *path); }
    hash_space(k, source_folder);
    hash_build(k, source_folder);
}

bool description_open(const char *path, kernel_description *k) {
    if (!description_read(path, k))
        return false;
    const document *d = &k->document;
    SCOPED char *real = realpath(path, NULL);
    if (!real)
        return document_refuse(d, "source", "its folder is unknown: %s", strerror(errno));
    const char *folder = dirname(real);
    find_in_options(k, folder);
    const bool fine = find_files(d, "source", folder, k->sources) &&
                      find_files(d, "header", folder, k->header) &&
                      find_files(d, "harness", folder, k->harness) &&
                      find_files(d, "depends", folder, k->depends) && find_libraries(k, folder);
    if (fine)
        hash_all(k);
    return fine;
}

bool description_covers(const kernel_description *k, const char *path) {
    SCOPED char *real = realpath(path, NULL);
    return real && (is_of_system(real) || texts_have(k->files, real));
}

uint64_t description_stamp(const kernel_description *k) {
    uint64_t stamp = 0;
    FOR_EACH_TEXT(path, k->files) {
        struct stat info = {0};
        stat(*path, &info);
        stamp =
            elt_hash_bytes(elt_hash_word(stamp, info.st_ino), &info.st_ctim, sizeof info.st_ctim);
    }
    return stamp;
}
