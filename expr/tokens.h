/* The words of an expression's text, as Python reads them. */
#pragma once

#include <stdbool.h>

#include "elemtune.h"
#include "expr/whole.h"

typedef struct {
    enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } kind;
    const char *at;
    int length;
} elt_token;

/* The first at or after `at`. A character that starts nothing else is a symbol. */
elt_token elt_token_at(const char *at);
static inline elt_token elt_token_after(elt_token t) { return elt_token_at(t.at + t.length); }

bool elt_token_is(elt_token t, const char *text);

/* False if Python would not take it. The dtype is ELT_I64 for a whole number, ELT_C128 for an
 * imaginary one, and else ELT_F64. */
bool elt_read_number(elt_token t, elt_c128 *value, elt_dtype *dtype);

/* Of a token that elt_read_number found to be whole. */
elt_whole elt_read_whole(elt_token t);

/* Puts the place `at` of the text before the last error: "column 7: ...". */
elt_status elt_fail_at(elt_status status, const char *text, const char *at);
