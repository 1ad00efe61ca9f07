#include "support/text_list.h"

#include <stdarg.h>

#include "support/list.h"
#include "support/messages.h"

void texts_add(text_list *list, const char *format, ...) {
    if (!list->at)
        list->at = allocate(1, sizeof *list->at);
    list->at = make_room(list->at, list->count + 1, sizeof *list->at);
    va_list args;
    va_start(args, format);
    if (vasprintf(&list->at[list->count], format, args) < 0)
        exit(cli_error("out of memory"));
    va_end(args);
    list->at[++list->count] = NULL;
}

void texts_add_all(text_list *list, const char *prefix, text_list more) {
    FOR_EACH_TEXT(text, more) { texts_add(list, "%s%s", prefix, *text); }
}

bool texts_have(text_list list, const char *text) {
    FOR_EACH_TEXT(own, list) {
        if (strcmp(*own, text) == 0)
            return true;
    }
    return false;
}

void texts_release(text_list *list) {
    FOR_EACH_TEXT(text, *list) { free(*text); }
    free(list->at);
    *list = (text_list){0};
}
