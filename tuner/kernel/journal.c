#include "tuner/kernel/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/file.h>

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/store/measurements.h"

#define JOURNAL_HEAD "{\"format\":\"elemtune-trials\",\"version\":1}\n"

/* The table's path without ".json", and then a dot. */
static char *stem_of(const char *table_path) {
    char *stem = measurements_path(table_path);
    strrchr(stem, '.')[1] = '\0';
    return stem;
}

/* A line that a kill has cut short is ended first, and readers pass over it. */
static bool append(const char *path, const char *lines) {
    FILE *file = fopen(path, "a+e");
    if (file) {
        flock(fileno(file), LOCK_EX);
        const int last = fseek(file, -1, SEEK_END) == 0 ? fgetc(file) : EOF;
        fseek(file, 0, SEEK_END);
        fprintf(file, "%s%s", last == EOF ? JOURNAL_HEAD : last == '\n' ? "" : "\n", lines);
    }
    if (file && (ferror(file) | fclose(file)) == 0)
        return true;
    cli_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

/* A file that is missing counts as empty. */
static char *read_lines(const char *path) {
    char *text = file_read(path, NULL);
    if (!text && errno != ENOENT)
        cli_error("cannot read %s: %s", path, strerror(errno));
    return text || errno != ENOENT ? text : format_text("%s", "");
}

/* ---- Reading ---- */

static void take_in(journal *j, const json_t *line) {
    setting_id setting;
    if (!description_setting(j->kernel, json_text_at(line, "setting"), &setting) ||
        setting == j->kernel->default_setting)
        return;
    SCOPED char *text = setting_text(&j->kernel->space.knobs, setting);
    json_t *failure = json_object_get(line, "failure");
    double times[MAX_SHAPES];
    bool is_whole = !journal_has_failed(j, text);
    for (size_t s = 0; s < j->shapes->count; s++) {
        const json_t *all = json_object_get(line, "times");
        times[s] =
            failure ? OUTCOME_FAILED : json_number_at(all, name_shape(&j->shapes->at[s]).text);
        is_whole &= times[s] > 0;
    }
    if (is_whole)
        outcomes_add(&j->outcomes, setting, times);
    if (is_whole && failure) {
        json_object_set(j->failures, text, failure);
        j->faults += json_is_true(json_object_get(line, "compiled"));
    }
}

bool journal_read_again(journal *j) {
    double ones[MAX_SHAPES];
    for (size_t s = 0; s < MAX_SHAPES; s++)
        ones[s] = 1;
    outcomes_release(&j->outcomes);
    j->outcomes.shapes = j->shapes->count;
    outcomes_add(&j->outcomes, j->kernel->default_setting, ones);
    json_object_clear(j->failures);
    j->faults = 0;
    SCOPED char *text = read_lines(j->path);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        json_auto_t *json = json_loads(line, 0, NULL);
        take_in(j, json);
    }
    return text != NULL;
}

char *journal_path(const char *table_path, const char *kernel, uint64_t code, const char *device) {
    SCOPED char *stem = stem_of(table_path);
    return format_text("%s%s-%016" PRIx64 ".trials", stem, kernel,
                       elt_hash_bytes(code, device, strlen(device)));
}

bool journal_open(journal *j, const char *table_path, const kernel_description *kernel,
                  const char *device, const shape_list *shapes) {
    *j = (journal){kernel, shapes, journal_path(table_path, kernel->name, kernel->code, device),
                   .failures = json_object()};
    return journal_read_again(j);
}

void journal_close(journal *j) {
    outcomes_release(&j->outcomes);
    json_decref(j->failures);
    free(j->path);
}

double journal_time(const journal *j, size_t tried, size_t shape) {
    return j->outcomes.times[tried * j->outcomes.shapes + shape];
}

bool journal_has_failed(const journal *j, const char *setting) {
    return json_object_get(j->failures, setting) != NULL;
}

size_t journal_fastest(const journal *j, size_t shape, size_t *trials, size_t most) {
    size_t count = 0;
    for (size_t tried = 0; tried < j->outcomes.count; tried++) {
        const double time = journal_time(j, tried, shape);
        if (tried > 0 && time >= 1)
            continue;
        size_t place = count;
        count += count < most;
        for (; place > 0 && time < journal_time(j, trials[place - 1], shape); place--)
            if (place < most)
                trials[place] = trials[place - 1];
        if (place < most)
            trials[place] = tried;
    }
    return count;
}

/* ---- Writing ---- */

bool journal_clear(journal *j) {
    return file_replace_text(j->path, JOURNAL_HEAD) && journal_read_again(j);
}

bool journal_add(journal *j, const entrant *e, const double *times) {
    SCOPED char *setting = setting_text(&j->kernel->space.knobs, e->setting);
    json_auto_t *line = json_pack("{ss}", "setting", setting);
    if (e->verdict.passed) {
        json_t *all = json_object();
        for (size_t s = 0; s < j->shapes->count; s++)
            json_object_set_new(all, name_shape(&j->shapes->at[s]).text, json_real(times[s]));
        json_object_set_new(line, "times", all);
    } else {
        cli_error("%s: %s is left out: %s", j->kernel->name, setting, e->verdict.failure);
        json_object_set_new(line, "failure", text_or_null(e->verdict.failure));
        json_object_set_new(line, "compiled", json_boolean(e->key));
    }
    take_in(j, line);
    SCOPED char *json = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(6));
    SCOPED char *text = format_text("%s\n", json ? json : "");
    return append(j->path, text);
}

/* ---- Joining ---- */

static bool join_file(const char *source, const char *target) {
    SCOPED char *news = read_lines(source), *old = read_lines(target);
    if (!news || !old)
        return false;
    json_auto_t *known = json_object();
    for (char *rest = old, *line; (line = strsep(&rest, "\n"));)
        json_object_set_new_nocheck(known, line, json_true());
    SCOPED char *added = allocate(strlen(news) + 2, 1);
    char *end = added, *rest = news;
    strsep(&rest, "\n"); /* its head */
    for (char *line; (line = strsep(&rest, "\n"));)
        if (!json_object_get(known, line))
            end += sprintf(end, "%s\n", line);
    return append(target, added);
}

bool journals_join(const char *source_table, const char *target_table, const char *kernel) {
    SCOPED char *from = stem_of(source_table), *to = stem_of(target_table);
    SCOPED char *pattern = format_text("%s-????????????????.trials", kernel ? kernel : "+([!.])");
    const char *slash = strrchr(from, '/'), *prefix = slash ? slash + 1 : from;
    SCOPED char *folder = format_text("%.*s.", (int)(prefix - from), from);
    DIR *listing = opendir(folder);
    bool fine = true;
    for (const struct dirent *entry; fine && listing && (entry = readdir(listing));) {
        const char *rest = entry->d_name + strlen(prefix);
        if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0 ||
            fnmatch(pattern, rest, FNM_EXTMATCH) != 0)
            continue;
        SCOPED char *source = format_text("%s%s", from, rest),
                    *target = format_text("%s%s", to, rest);
        fine = join_file(source, target);
    }
    if (listing)
        closedir(listing);
    return fine;
}
