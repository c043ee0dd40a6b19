#include "spelling/local_date.h"

#include "base/ascii.h"
#include "base/buf.h"
#include "key/instant.h"

enum { LONGEST = 64 };

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"sunday",   "monday", "tuesday",  "wednesday",
                                       "thursday", "friday", "saturday", NULL};

static inline struct date_piece take_number(struct span *text, size_t most)
{
    struct date_piece piece = {{text->data, 0}};
    most = MIN(most, text->size);
    while (piece.text.size < most && ascii_is_digit(text->data[piece.text.size]))
        piece.value = piece.value * 10 + (text->data[piece.text.size++] - '0');
    *text = span_from(*text, piece.text.size);
    return piece;
}

/* In full, or its first three letters. Its value is its place among the names, from 1. */
static struct date_piece take_name(struct span *text, const char *const *names)
{
    struct span word = {text->data, 0};
    while (word.size < text->size && ascii_is_letter(text->data[word.size]))
        word.size++;
    for (int i = 0; word.size >= 3 && names[i]; i++)
        if ((word.data[0] | ' ') == names[i][0] && (word.data[2] | ' ') == names[i][2] &&
            strncasecmp(word.data, names[i], word.size) == 0 &&
            (word.size == 3 || !names[i][word.size])) {
            *text = span_from(*text, word.size);
            return (struct date_piece){word, i + 1, true};
        }
    return (struct date_piece){0};
}

static bool is_separator(char byte)
{
    return byte == '-' || byte == '.' || byte == '/';
}

static bool is_in_gap(char byte)
{
    return is_separator(byte) || byte == ',' || byte == ' ';
}

static inline struct span take_gap(struct span *text)
{
    struct span gap = {text->data, 0};
    while (gap.size < MIN(text->size, 2) && is_in_gap(gap.data[gap.size]))
        gap.size++;
    *text = span_from(*text, gap.size);
    return gap;
}

static bool ends_in_half_day(struct span text)
{
    return text.size > 2 && (text.data[text.size - 1] | ' ') == 'm';
}

static bool take_pieces(struct span *text, struct local_date *date)
{
    struct span gaps[2];
    size_t names = 0;
    for (size_t i = 0; i < 3; i++) {
        struct date_piece *piece = &date->pieces[i];
        *piece = take_number(text, 4);
        if (!piece->text.size && i < 2)
            *piece = take_name(text, months);
        if (!piece->text.size || (!piece->is_name && piece->text.size == 3))
            return false;
        names += piece->is_name;
        if (i < 2 && !(gaps[i] = take_gap(text)).size && !piece->is_name && text->size &&
            ascii_is_digit(*text->data))
            return false;
    }
    /* Else 1 2 2024, or 1,2,2024, would be a date. */
    return names ? names == 1
                 : gaps[0].size && equal_padded(gaps[0], gaps[1]) && is_separator(*gaps[0].data);
}

bool local_date_split(struct span text, struct local_date *date)
{
    date->text = date->time = text;
    date->has_date = text.size < 3 || (text.data[1] != ':' && text.data[2] != ':');
    date->has_half_day = ends_in_half_day(text);
    date->weekday.value = 0;
    if (text.size < 3 || text.size > LONGEST || !date->has_date)
        return !date->has_date && date->has_half_day && text.size <= LONGEST;
    if (ascii_is_letter(*text.data) && (date->weekday = take_name(&text, weekdays)).value)
        take_gap(&text);
    if (!take_pieces(&text, date))
        return false;
    date->time = text;
    if (!text.size)
        return true;
    size_t gap = span_starts_with(text, span_of(", ")) ? 2 : *text.data == ' ' || *text.data == 'T';
    date->time = span_trim_start(span_from(text, gap));
    return gap && date->time.size;
}

struct date_order local_date_order(const struct local_date *date, bool is_month_first)
{
    const struct date_piece *pieces = date->pieces;
    if (!date->has_date || (!pieces[0].is_name && pieces[0].text.size == 4))
        return (struct date_order){0, 1, 2};
    if (pieces[0].is_name || (is_month_first && !pieces[1].is_name))
        return (struct date_order){2, 0, 1};
    return (struct date_order){2, 1, 0};
}

static char *put_pair(char *to, int number, char after)
{
    to[0] = (char)('0' + number / 10);
    to[1] = (char)('0' + number % 10);
    to[2] = after;
    return to + 2 + !!after;
}

static bool falls_on(struct span iso, int weekday)
{
    struct instant instant;
    return instant_parse(iso, NULL, &instant) && instant_clock(&instant).tm_wday + 1 == weekday;
}

static bool is_in_calendar(int year, int month, int day)
{
    static const uint8_t month_days[] = {0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 || year % 400 == 0);
    return month <= 12 && day >= 1 && day <= month_days[month] &&
           (month != 2 || day < 29 || is_leap);
}

static int pair_at(const char *at)
{
    return (at[0] - '0') * 10 + (at[1] - '0');
}

char *local_date_put_usual(char *to, struct span text, bool is_month_first)
{
    const char *at = text.data;
    if (text.size != strlen("23.11.2024") || at[2] != at[5] || !is_separator(at[2]))
        return NULL;
    const char *day = at + (is_month_first ? 3 : 0), *month = at + (is_month_first ? 0 : 3);
    if (!ascii_is_digit(at[0]) || !ascii_is_digit(at[1]) || !ascii_is_digit(at[3]) ||
        !ascii_is_digit(at[4]) || !ascii_is_digit(at[6]) || !ascii_is_digit(at[7]) ||
        !ascii_is_digit(at[8]) || !ascii_is_digit(at[9]) || !pair_at(at + 6) ||
        !is_in_calendar(pair_at(at + 6) * 100 + pair_at(at + 8), pair_at(month), pair_at(day)))
        return NULL;
    memcpy(to, at + 6, 4);
    to[4] = to[7] = '-';
    memcpy(to + 5, month, 2);
    return mempcpy(to + 8, day, 2);
}

static char *put_date(char *start, const struct local_date *date, struct date_order order)
{
    const struct date_piece *pieces = date->pieces;
    int year = pieces[order.year].value + (pieces[order.year].text.size == 2 ? 2000 : 0);
    int month = pieces[order.month].value, day = pieces[order.day].value;
    if (pieces[order.year].text.size < 2 || pieces[order.year].is_name ||
        pieces[order.day].text.size > 2 ||
        (!pieces[order.month].is_name && pieces[order.month].text.size > 2) ||
        !is_in_calendar(year, month, day))
        return NULL;
    char *to = put_pair(put_pair(start, year / 100, '\0'), year % 100, '-');
    to = put_pair(put_pair(to, month, '-'), day, '\0');
    return !date->weekday.value || falls_on(span_between(start, to), date->weekday.value) ? to
                                                                                          : NULL;
}

static bool take_pair(struct span *text, int *number)
{
    if (text->size < 3 || *text->data != ':')
        return false;
    *text = span_from(*text, 1);
    struct date_piece piece = take_number(text, 2);
    *number = piece.text.size == 2 ? piece.value : 99;
    return true;
}

static char *put_time(char *start, struct span text, bool has_half_day)
{
    char half = has_half_day && text.size > 2 ? (char)(text.data[text.size - 2] | ' ') : '\0';
    if (half)
        text = span_trim_end((struct span){text.data, text.size - 2});
    if (half && span_ends_with(text, span_of("\u202f"))) /* as newer Java and browsers write */
        text.size -= strlen("\u202f");
    struct date_piece hour = take_number(&text, 2);
    int minute, second = 0;
    if (!hour.text.size || !take_pair(&text, &minute))
        return NULL;
    take_pair(&text, &second);
    if (half && ((half != 'a' && half != 'p') || hour.value < 1 || hour.value > 12))
        return NULL;
    int hours = half ? hour.value % 12 + 12 * (half == 'p') : hour.value;
    if (hours > 23 || minute > 59 || second > 59)
        return NULL;
    char *to = put_pair(put_pair(put_pair(start, hours, ':'), minute, ':'), second, '\0');
    if (!text.size)
        return to;
    /* A fraction or an offset follows, as in ISO 8601. A fraction of a minute would be misread. */
    if (span_has(span_of(".,"), *text.data) && text.data - hour.text.data < (int)strlen("3:04:05"))
        return NULL;
    memcpy(to, text.data, text.size);
    *to = *to == ',' ? '.' : *to;
    to += text.size;
    return instant_parse(span_between(start, to), NULL, &(struct instant){0}) ? to : NULL;
}

char *local_date_put(char *to, const struct local_date *date, struct date_order order)
{
    if (date->has_date && (!(to = put_date(to, date, order)) || !date->time.size))
        return to;
    *to = ' ';
    return put_time(to + date->has_date, date->time, date->has_half_day);
}

char *local_date_format(const struct local_date *date, struct date_order order)
{
    struct buf out = {0};
    const char *done = date->text.data;
    if (date->weekday.value) {
        buf_add_text(&out, "%a");
        done += date->weekday.text.size;
    }
    for (size_t i = 0; i < 3; i++) {
        const struct date_piece *piece = &date->pieces[i];
        buf_add_span(&out, span_between(done, piece->text.data));
        buf_add_text(&out, i == order.day          ? "%d"
                           : piece->is_name        ? "%b"
                           : i == order.month      ? "%m"
                           : piece->text.size == 2 ? "%y"
                                                   : "%Y");
        done = piece->text.data + piece->text.size;
    }
    return buf_string(&out);
}
