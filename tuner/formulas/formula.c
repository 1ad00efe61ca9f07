#include "tuner/formulas/formula.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/syntax.h"
#include "runtime/registry/rules.h"
#include "support/escape.h"
#include "support/list.h"
#include "support/memory.h"

enum { TITLE_BYTES = 48 };

elt_status formula_of_arrays(const char *text, elt_dtype dtype, elt_tier tier, formula *f) {
    *f = (formula){format_text("%s", text), .rules = {ELT_AS_IN_C, ELT_F64}, tier};
    elt_syntax syntax;
    const elt_status status = elt_parse(text, &syntax);
    if (status != ELT_OK)
        return status;
    FOR_EACH (const elt_token, name, syntax.names, syntax.name_count)
        f->variables[f->variable_count++] =
            (elt_variable){format_text("%.*s", name->length, name->at), dtype, ELT_VARIABLE_ARRAY};
    free(syntax.terms);
    return ELT_OK;
}

void formula_release(formula *f) {
    for (size_t i = 0; i < f->variable_count; i++)
        free((char *)f->variables[i].name);
    free(f->text);
}

elt_status formula_compile(const formula *f, elt_expr **expr) {
    return elt_expr_compile_as(f->rules, f->text, f->variables, f->variable_count, f->tier, expr);
}

char *formula_title(const formula *f) {
    char *title;
    size_t bytes, shown = strnlen(f->text, TITLE_BYTES);
    while ((f->text[shown] & 0xc0) == 0x80) /* in the middle of a character */
        shown++;
    FILE *to = open_text(&title, &bytes);
    fprintf(to, "'%.*s%s'", (int)shown, f->text, f->text[shown] ? "..." : "");
    bool is_named[ELT_MAX_DTYPES] = {false};
    FOR_EACH (const elt_variable, v, f->variables, f->variable_count)
        if (v->kind == ELT_VARIABLE_ARRAY && v->dtype && !is_named[v->dtype]) {
            fprintf(to, " %s", elt_dtype_entry(v->dtype)->name);
            is_named[v->dtype] = true;
        }
    if (f->tier != ELT_TIER_ACCURATE)
        fprintf(to, " %s", elt_tier_name(f->tier));
    fclose(to);
    return make_plain(title);
}
