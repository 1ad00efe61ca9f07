#include "expr/tokens.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/base/names.h"

enum { LONGEST_NUMBER = 400 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Any character beyond ASCII counts as a letter. */
static bool is_letter(char c) {
    return (elt_ascii_lower(c) >= 'a' && elt_ascii_lower(c) <= 'z') || c == '_' || c & 0x80;
}

static const char *skip_blanks(const char *at) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    for (const char *before = NULL; at != before;) {
        before = at;
        at += strspn(at, " \t\r\n\f");
        if (*at == '#')
            at += strcspn(at, "\r\n");
        else if (*at == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at++;
        else if (strncmp(at, byte_order_mark, 3) == 0)
            at += 3;
    }
    return at;
}

static const char *end_of_number(const char *at) {
    const bool is_hex = elt_after_prefix(at, "0x");
    while (is_digit(*at) || is_letter(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') && !is_hex && elt_ascii_lower(at[-1]) == 'e'))
        at++;
    return at;
}

elt_token elt_token_at(const char *at) {
    const char *end = at = skip_blanks(at);
    if (!*at)
        return (elt_token){TOKEN_END, at, 0};
    if (is_digit(at[at[0] == '.']))
        return (elt_token){TOKEN_NUMBER, at, (int)(end_of_number(at) - at)};
    while (is_letter(*end) || is_digit(*end))
        end++;
    if (end > at)
        return (elt_token){TOKEN_NAME, at, (int)(end - at)};
    if ((*at == '"' || *at == '\'') && (end = strchr(at + 1, *at)))
        return (elt_token){TOKEN_STRING, at, (int)(end + 1 - at)};
    const bool is_pair =
        (strchr("*/<>", *at) && at[1] == *at) || (strchr("<>=!", *at) && at[1] == '=');
    return (elt_token){TOKEN_SYMBOL, at, is_pair ? 2 : 1};
}

bool elt_token_is(elt_token t, const char *text) {
    return *t.at == *text && strncmp(t.at, text, t.length) == 0 && !text[t.length];
}

bool elt_read_number(elt_token t, elt_c128 *value, elt_dtype *dtype) {
    char digits[LONGEST_NUMBER + 1], *end = digits;
    const bool is_imaginary = elt_ascii_lower(t.at[t.length - 1]) == 'j';
    if (t.length > LONGEST_NUMBER)
        return false;
    for (const char *c = t.at; c < t.at + t.length - is_imaginary; c++)
        if (*c != '_' || !is_digit(c[-1]) || !is_digit(c[1]))
            *end++ = *c;
    *end = '\0';

    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double number = strtod_l(digits, &end, plain);
    freelocale(plain);
    const bool is_whole = !strpbrk(digits, elt_after_prefix(digits, "0x") ? ".pP" : ".eE");
    *value = is_imaginary ? (elt_c128){0, number} : (elt_c128){number, 0};
    *dtype = is_imaginary ? ELT_C128 : is_whole ? ELT_I64 : ELT_F64;
    return !*end;
}

elt_whole elt_read_whole(elt_token t) {
    const char *hex = elt_after_prefix(t.at, "0x");
    const elt_whole base = elt_whole_of(hex ? 16 : 10, false);
    elt_whole all = elt_whole_of(0, false);
    for (const char *c = hex ? hex : t.at; c < t.at + t.length; c++) {
        if (*c == '_')
            continue;
        const int value = is_digit(*c) ? *c - '0' : elt_ascii_lower(*c) - 'a' + 10;
        const elt_whole digit = elt_whole_of(value, false), high = elt_whole_product(&base, &all);
        all = elt_whole_sum(&high, &digit);
    }
    return all;
}

elt_status elt_fail_at(elt_status status, const char *text, const char *at) {
    int line = 1, column = 1;
    for (const char *c = text; c < at; c++) {
        const bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        const bool continues_character = (*c & 0xc0) == 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + !continues_character;
    }
    return line == 1 ? elt_fail(status, "column %d: %s", column, elt_last_error())
                     : elt_fail(status, "line %d, column %d: %s", line, column, elt_last_error());
}
