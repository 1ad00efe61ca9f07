#include "gate/results/repair.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "support/escape.h"
#include "support/memory.h"

static const char spaces[] = " \t\r\n";

/* The length of the escape that starts at a backslash, or 0 if JSON has no such escape. */
static size_t escape_length(const char *at) {
    if (at[1] == 'u')
        return strspn(at + 2, "0123456789abcdefABCDEF") >= 4 ? 6 : 0;
    return at[1] && strchr("\"\\/bfnrt", at[1]) ? 2 : 0;
}

/* Whether a string can end just before `at`. After a member's value, a comma leads to a key. */
static bool can_follow_string(const char *at, bool is_value) {
    at += strspn(at, spaces);
    if (!is_value || !*at)
        return strchr(":,]", *at);
    const char *next = at + 1 + strspn(at + 1, spaces);
    return *at == ',' ? !*next || *next == '"' : *at == '}' && (!*next || strchr(",]}", *next));
}

/* The quote that ends a string with proper escapes, or NULL if it is not one. */
static const char *escaped_end(const char *at, bool is_value) {
    for (size_t length; *(at += strcspn(at, "\"\\")) == '\\'; at += length)
        if (!(length = escape_length(at)))
            return NULL;
    return *at && can_follow_string(at + 1, is_value) ? at : NULL;
}

/* Google Benchmark gives each member a line, so the quote that ends the line ends the value. */
static const char *quote_ending_line(const char *at) {
    const char *end = at + strcspn(at, "\r\n");
    end -= end > at && end[-1] == ',';
    return end > at && end[-1] == '"' ? end - 1 : NULL;
}

/* The end of a string that has no escapes, or of the text. */
static const char *verbatim_end(const char *at, bool is_value, bool first_on_line) {
    const char *quote = is_value && first_on_line ? quote_ending_line(at) : NULL;
    while (!quote && *(at += strcspn(at, "\"")) && !can_follow_string(at + 1, is_value))
        at++;
    return quote ? quote : at;
}

static char *put_string(char *to, const char *at, const char *end, bool verbatim) {
    while (at < end) {
        const unsigned char byte = *at;
        const size_t length = utf8_length(at);
        if (byte < ' ' || (verbatim && strchr("\"\\", byte)))
            to += sprintf(to, "\\u%04x", byte);
        else if (!length)
            to += sprintf(to, "\\\\x%02x", byte);
        else
            for (size_t i = 0; i < length; i++)
                *to++ = at[i];
        at += length ? length : 1;
    }
    return to;
}

/* As printf and streams spell them: NaN, -nan(ind), inf, -Infinity, 1.#INF and more. */
static size_t non_finite_length(const char *at) {
    if (!isalpha((unsigned char)*at) && *at != '1')
        return 0;
    const bool found =
        strncasecmp(at, "nan", 3) == 0 || strncasecmp(at, "inf", 3) == 0 || !strncmp(at, "1.#", 3);
    return found ? strcspn(at, ",]} \t\r\n") : 0;
}

char *repair_json(const char *text, size_t *length) {
    char *const json = allocate(*length + 1, sizeof "\\u0000" - 1), *to = json;
    char previous = 0;
    size_t colons_on_line = 0;
    for (const char *at = text; at < text + *length;) {
        colons_on_line = *at == '\n' ? 0 : colons_on_line + (*at == ':');
        if (isspace((unsigned char)*at)) { /* lines are kept for messages */
            *to++ = *at++;
            at += strspn(at, " ");
            continue;
        }
        const bool is_value = previous == ':';
        const size_t word =
            *at == '"' || isalnum((unsigned char)previous) ? 0 : non_finite_length(at);
        previous = *to++ = *(word ? "0" : at);
        at += word ? word : 1;
        if (previous == '"') {
            const char *escaped = escaped_end(at, is_value);
            const char *end = escaped ? escaped : verbatim_end(at, is_value, colons_on_line == 1);
            to = put_string(to, at, end, !escaped);
            if (*(at = end))
                *to++ = *at++;
        }
    }
    *length = (size_t)(to - json);
    return json;
}
