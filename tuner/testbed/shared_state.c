/* Relocations say which section uses which. The program's ways in are the symbols that a header
 * names, other than the functions that the kernel itself calls. A variable is shared if both the
 * kernel and one of those reach it. */
#include "tuner/testbed/shared_state.h"

#include <elf.h>
#include <fnmatch.h>
#include <string.h>

#include "runtime/table/shape.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/messages.h"

/* ---- The object ---- */

typedef struct {
    const char *bytes, *section_names, *symbol_names;
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    size_t section_count, symbol_count;
} object_file;

static object_file open_object(const char *bytes) {
    const Elf64_Ehdr *head = (const void *)bytes;
    const Elf64_Shdr *sections = (const void *)(bytes + head->e_shoff);
    object_file o = {bytes, .sections = sections, .section_count = head->e_shnum};
    for (const Elf64_Shdr *s = sections; s < sections + o.section_count; s++)
        if (s->sh_type == SHT_SYMTAB) {
            o.symbols = (const void *)(bytes + s->sh_offset);
            o.symbol_count = s->sh_size / sizeof *o.symbols;
            o.symbol_names = bytes + sections[s->sh_link].sh_offset;
            o.section_names = bytes + sections[head->e_shstrndx].sh_offset;
        }
    return o;
}

static const char *name_of(const object_file *o, const Elf64_Sym *symbol) {
    return o->symbol_names + symbol->st_name;
}

/* 0 for one that is defined elsewhere. */
static size_t section_of(const object_file *o, const Elf64_Sym *symbol) {
    return symbol->st_shndx < o->section_count ? symbol->st_shndx : 0;
}

/* Constants that hold addresses are written only by the loader. */
static bool is_variable(const object_file *o, const Elf64_Sym *symbol) {
    const Elf64_Shdr *s = &o->sections[section_of(o, symbol)];
    return s->sh_flags & SHF_WRITE && symbol->st_size > 0 &&
           !strstr(o->section_names + s->sh_name, ".rel.ro");
}

/* Marks a section, and all that it uses. */
static void reach(const object_file *o, size_t section, bool *reached) {
    if (!section || reached[section])
        return;
    reached[section] = true;
    for (const Elf64_Shdr *s = o->sections; s < o->sections + o->section_count; s++) {
        if (s->sh_type != SHT_RELA || s->sh_info != section)
            continue;
        const Elf64_Rela *uses = (const void *)(o->bytes + s->sh_offset);
        for (size_t i = 0; i < s->sh_size / sizeof *uses; i++)
            reach(o, section_of(o, &o->symbols[ELF64_R_SYM(uses[i].r_info)]), reached);
    }
}

/* ---- Names ---- */

/* Whether `text` has the symbol's name as a word. A name of C++ has several parts, each after its
 * length, and any will do. */
static bool mentions(const char *text, const char *symbol) {
    const bool is_mangled = strncmp(symbol, "_Z", 2) == 0;
    for (char *part = (char *)symbol; *(part += is_mangled ? strcspn(part, "123456789") : 0);) {
        const size_t length = is_mangled ? strtoul(part, &part, 10) : strlen(part);
        for (const char *word = text; *word;) {
            const size_t letters = identifier_length(word);
            if (letters == length && strncmp(word, part, length) == 0)
                return true;
            word += letters ? letters : 1;
        }
        part += strnlen(part, length);
    }
    return false;
}

static bool is_in_a_header(const kernel_description *k, const char *symbol) {
    FOR_EACH_TEXT(path, k->files) {
        SCOPED char *text =
            fnmatch("*.[hH]*([hpx+])", *path, FNM_EXTMATCH) == 0 ? file_read(*path, NULL) : NULL;
        if (text && mentions(text, symbol))
            return true;
    }
    return false;
}

/* ---- The check ---- */

/* _ZZ, _ZG and _ZT are a function's own statics, their guards, and the compiler's tables. */
static bool is_way_in(const kernel_description *k, const object_file *o, const Elf64_Sym *symbol,
                      const bool *by_kernel) {
    const char *name = name_of(o, symbol);
    const size_t section = section_of(o, symbol);
    return section && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
           (is_variable(o, symbol) || !by_kernel[section]) && fnmatch("_Z[ZGT]*", name, 0) != 0 &&
           !(k->reference && mentions(k->reference, name)) && is_in_a_header(k, name);
}

/* A function that only calls the kernel shares nothing with it, so the walk stops at its code. */
static const Elf64_Sym *shared_through(const object_file *o, const Elf64_Sym *way_in,
                                       const bool *by_kernel) {
    SCOPED bool *reached = allocate(o->section_count, sizeof *reached);
    for (size_t i = 0; i < o->section_count; i++)
        reached[i] = by_kernel[i] && o->sections[i].sh_flags & SHF_EXECINSTR;
    reach(o, section_of(o, way_in), reached);
    for (const Elf64_Sym *s = o->symbols; s < o->symbols + o->symbol_count; s++)
        if (is_variable(o, s) && by_kernel[section_of(o, s)] && reached[section_of(o, s)])
            return s;
    return NULL;
}

bool check_shared_state(const kernel_description *k, const char *object) {
    SCOPED char *bytes = file_read(object, NULL);
    if (!bytes || strncmp(bytes, ELFMAG, SELFMAG) != 0 || bytes[EI_CLASS] != ELFCLASS64)
        return true;
    const object_file o = open_object(bytes);
    SCOPED bool *by_kernel = allocate(o.section_count + 1, sizeof *by_kernel);
    for (const Elf64_Sym *s = o.symbols; s < o.symbols + o.symbol_count; s++)
        if (strcmp(name_of(&o, s), ELT_VARIANT_SYMBOL) == 0)
            reach(&o, section_of(&o, s), by_kernel);
    for (const Elf64_Sym *s = o.symbols; s < o.symbols + o.symbol_count; s++) {
        const Elf64_Sym *shared =
            is_way_in(k, &o, s, by_kernel) ? shared_through(&o, s, by_kernel) : NULL;
        if (shared) {
            cli_error("%s uses the variable %s, which the program can reach%s%s. A variant would "
                      "have a copy of its own: pass it as an argument, or make it const",
                      k->name, name_of(&o, shared), shared == s ? "" : " through ",
                      shared == s ? "" : name_of(&o, s));
            return false;
        }
    }
    return true;
}
