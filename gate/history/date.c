#include "gate/history/date.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* ISO 8601, then what older versions wrote on Windows and elsewhere, then a day alone. */
static const char *const formats[] = {"%Y-%m-%dT%T", "%m/%d/%y %T", "%Y-%m-%d %T", "%Y/%m/%d-%T",
                                      "%Y-%m-%d"};

static double parse_as(const char *text, const char *format) {
    struct tm moment = {0}, zone = {0};
    const char *rest = strptime(text, format, &moment);
    if (!rest)
        return NAN;
    const double fraction = *rest == '.' ? strtod(rest, NULL) : 0;
    rest += strspn(rest, ".0123456789");
    if (*rest && !(rest = strptime(rest, "%z", &zone)))
        return NAN;
    return *rest ? NAN : (double)(timegm(&moment) - zone.tm_gmtoff) + fraction;
}

double parse_date(const char *text) {
    double date = NAN;
    for (size_t i = 0; isnan(date) && i < sizeof formats / sizeof *formats; i++)
        date = parse_as(text, formats[i]);
    return date;
}

void format_date(char text[DATE_TEXT_SIZE], double date, bool with_minute) {
    const time_t seconds = (time_t)date;
    struct tm moment;
    if (!gmtime_r(&seconds, &moment) ||
        !strftime(text, DATE_TEXT_SIZE, with_minute ? "%F %R" : "%F", &moment))
        *text = '\0';
}
