#include "support/escape.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "support/memory.h"

size_t utf8_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (*at < 0x80)
        return 1;
    const size_t length = *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    if (strnlen(text, length) < length)
        return 0;
    json_auto_t *character = json_stringn(text, length);
    return character ? length : 0;
}

/* The same, but 0 also for a character of control, or one that XML forbids. The rest of such a
 * character is not UTF-8 by itself, so it is escaped too. */
static size_t safe_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    const size_t length = utf8_length(text);
    const bool unsafe = length == 0 || at[0] < ' ' || at[0] == 0x7F ||
                        (at[0] == 0xC2 && at[1] < 0xA0) ||
                        (at[0] == 0xEF && at[1] == 0xBF && at[2] >= 0xBE);
    return unsafe ? 0 : length;
}

char *make_plain(char *text) {
    for (char *at = text; *at; at += safe_length(at))
        if (safe_length(at) == 0)
            *at = '?';
    return text;
}

char *printable(const char *text) {
    char *const copy = allocate(strlen(text) + 1, sizeof "\\xNN" - 1), *to = copy;
    while (*text) {
        const size_t length = safe_length(text);
        if (length) {
            to = mempcpy(to, text, length);
            text += length;
        } else {
            to += snprintf(to, sizeof "\\xNN", "\\x%02x", (unsigned char)*text++);
        }
    }
    return copy;
}

void put_printable(FILE *to, const char *text) {
    SCOPED char *safe = printable(text);
    fputs(safe, to);
}

static void put_fence(FILE *to, const char *text) {
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
    for (size_t i = 0; i <= longest; i++)
        fputc('`', to);
}

void put_markdown_code(FILE *to, const char *text) {
    SCOPED char *safe = printable(text);
    const char *padding = !*safe || strchr(safe, '`') ? " " : "";
    put_fence(to, safe);
    fputs(padding, to);
    for (const char *at = safe; *at; at++)
        fprintf(to, "%s%c", *at == '|' ? "\\" : "", *at);
    fputs(padding, to);
    put_fence(to, safe);
}

void put_xml(FILE *to, const char *text) {
    SCOPED char *safe = printable(text);
    for (const char *at = safe; *at; at++)
        fprintf(to, strchr("&<>\"'", *at) ? "&#%d;" : "%c", *at);
}

json_t *text_or_null(const char *text) {
    if (!text)
        return json_null();
    json_t *exact = json_string(text);
    if (exact)
        return exact;
    SCOPED char *safe = printable(text); /* it is not UTF-8 */
    return json_string(safe);
}

json_t *number_or_null(double x) { return isfinite(x) ? json_real(x) : json_null(); }

void put_json(FILE *to, json_t *document) {
    json_dumpf(document, to, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    fputc('\n', to);
    json_decref(document);
}
