#include "gate/programs/program_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/memory.h"
#include "support/messages.h"

enum { LONGEST_LOG = 4 << 20, LONGEST_WORDS = 300 };

/* Around each pass of a benchmark come "Running NAME for ITERATIONS" and "Ran in SECONDS". */
static const char any_mark[] = "-- LOG(", started[] = "-- LOG(2): Running ", count_mark[] = " for ",
                  ended[] = "-- LOG(2): Ran in ";

int log_open(void) {
    const int file = memfd_create("elemtune", MFD_CLOEXEC);
    if (file < 0 || fcntl(file, F_SETFL, O_APPEND) != 0)
        exit(cli_error("cannot make a file in memory: %s", strerror(errno)));
    return file;
}

size_t log_size(int log) {
    const off_t size = lseek(log, 0, SEEK_END);
    return size > 0 ? (size_t)size : 0;
}

static char *read_log(int log) {
    const size_t size = log_size(log);
    char *text = allocate(size + 1, 1);
    for (ssize_t i = pread(log, text, size, 0); i-- > 0;)
        if (!text[i])
            text[i] = ' ';
    return text;
}

static char *find_last(char *text, const char *mark) {
    char *last = NULL;
    for (; (text = strstr(text, mark)); text++)
        last = text;
    return last;
}

char *log_place(int log) {
    SCOPED char *text = read_log(log);
    char *name = find_last(text, started);
    if (!name)
        return format_text("%s", "");
    const char *relation = strstr(name, ended) ? "after" : "in";
    name += strlen(started);
    name[strcspn(name, "\n")] = '\0';
    const char *end = find_last(name, count_mark);
    return format_text(" %s %.*s", relation, end ? (int)(end - name) : -1, name);
}

char *log_last_words(int log) {
    SCOPED char *text = read_log(log);
    char *const start = find_last(text, started);
    const char *words = "";
    for (char *rest = start ? start : text, *line; (line = strsep(&rest, "\n"));) {
        char *mark = strstr(line, any_mark);
        if (mark)
            *mark = '\0';
        words = *line ? line : words;
    }
    return format_text("%.*s", LONGEST_WORDS, words);
}

void log_trim(int log) {
    if (log_size(log) < LONGEST_LOG)
        return;
    SCOPED char *text = read_log(log);
    const char *line = find_last(text, started);
    if (ftruncate(log, 0) == 0 && line)
        dprintf(log, "%.*s\n", (int)strcspn(line, "\n"), line);
}
