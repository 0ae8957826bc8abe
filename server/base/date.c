#include "base/date.h"

#include <string.h>

#include "base/error.h"

typedef struct {
    int year, month, day, hour, minute, second;
    gboolean has_zone;
    int east_minutes;
    gboolean is_ambiguous;
} Moment;

static int number_in(const GMatchInfo *match, int group) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

static gboolean group_is(const GMatchInfo *match, int group, const char *wanted) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && g_str_equal(text, wanted);
}

/* Finds `pattern` in `text` and blanks it there. Returns NULL if it is absent. */
static GMatchInfo *cut(char *text, const char *pattern, char **copy) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_free(*copy);
    *copy = g_strdup(text);
    int start, end;
    if (!g_regex_match(regex, *copy, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, &end))
        return NULL;
    memset(text + start, ' ', (size_t)(end - start));
    return g_steal_pointer(&match);
}

static void cut_time(char *text, Moment *moment) {
    g_autofree char *copy = NULL;
    g_autoptr(GMatchInfo) clock =
        cut(text, "t?(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)? ?([ap]m)?", &copy);
    if (!clock)
        return;
    moment->hour = number_in(clock, 1);
    moment->minute = number_in(clock, 2);
    moment->second = number_in(clock, 3);
    if (group_is(clock, 4, "am") || group_is(clock, 4, "pm"))
        moment->hour = moment->hour % 12 + (group_is(clock, 4, "pm") ? 12 : 0);
    g_autoptr(GMatchInfo) zone =
        cut(text, " (?:utc|gmt)?([+-])(\\d\\d):?(\\d\\d)? *$| (?:z|utc|gmt)\\b", &copy);
    moment->has_zone = zone != NULL;
    if (zone)
        moment->east_minutes =
            (group_is(zone, 1, "-") ? -1 : 1) * (60 * number_in(zone, 2) + number_in(zone, 3));
}

static int month_named(const char *word) {
    static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (int i = 0; i < 12 && strlen(word) >= 3; i++)
        if (g_str_has_prefix(MONTHS[i], word))
            return i + 1;
    return 0;
}

/* With dots the day comes first everywhere; with slashes it depends on the country. */
static void place_numbers(Moment *moment, const int numbers[3], gboolean has_dots) {
    gboolean year_first = numbers[0] > 31;
    gboolean month_first = year_first || (!has_dots && numbers[1] > 12);
    const int *rest = numbers + year_first;
    moment->year = numbers[year_first ? 0 : 2];
    moment->month = rest[!month_first];
    moment->day = rest[month_first];
    moment->is_ambiguous = !year_first && !has_dots && moment->day <= 12 && moment->day != moment->month;
}

static void read_day(const char *text, Moment *moment) {
    g_auto(GStrv) words = g_strsplit_set(text, " ,./-_", -1);
    int numbers[3];
    int count = 0;
    for (char **word = words; *word; word++) {
        if (!g_ascii_isdigit(**word))
            moment->month = MAX(moment->month, month_named(*word));
        else if (count == 3 || strspn(*word, "0123456789") > 8)
            return;
        else
            numbers[count++] = (int)g_ascii_strtoll(*word, NULL, 10);
    }
    if (moment->month && count == 2) {
        moment->year = MAX(numbers[0], numbers[1]);
        moment->day = MIN(numbers[0], numbers[1]);
    } else if (!moment->month && count == 3) {
        place_numbers(moment, numbers, strchr(text, '.') != NULL);
    } else if (!moment->month && count == 1) {
        place_numbers(moment, (int[]){numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100}, FALSE);
    }
}

static GDateTime *read_moment(char *text, Moment *moment) {
    if (g_regex_match_simple("^@?\\d{9,10}$", text, 0, 0)) {
        moment->has_zone = TRUE;
        return g_date_time_new_from_unix_utc(g_ascii_strtoll(text + (*text == '@'), NULL, 10));
    }
    cut_time(text, moment);
    read_day(text, moment);
    g_autoptr(GDateTime) written = moment->year < 1900
                                       ? NULL
                                       : g_date_time_new_utc(moment->year, moment->month, moment->day,
                                                             moment->hour, moment->minute, moment->second);
    return written ? g_date_time_add_minutes(written, -moment->east_minutes) : NULL;
}

char *date_parse(const char *text, GError **error) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
    Moment moment = {0};
    g_autoptr(GDateTime) date = g_str_is_ascii(lower) ? read_moment(lower, &moment) : NULL;
    if (date && !moment.is_ambiguous)
        return g_date_time_format(date, moment.has_zone ? "%Y-%m-%dT%H:%M:%SZ" : "%Y-%m-%dT%H:%M:%S");
    g_autofree char *shown = g_utf8_make_valid(text, (gssize)strnlen(text, 60));
    fail(error, ERROR_INVALID, "\"%s\" %s. Write the date as 2026-03-01 or 2026-03-01 14:05.", shown,
         date ? "could have the day or the month first" : "is not a date");
    return NULL;
}
