#include "kernels/bodies/fields.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t";

static const struct {
    const char *typed;
    char meant;
} look_alikes[] = {
    {"\u00a0", ' '}, {"\u202f", ' '}, {"\ufeff", ' '}, {"\u2212", '-'},
    {"\u2013", '-'}, {"\f", ' '},     {"\v", ' '},     {"\x1a", ' '}, /* DOS ends files with the last */
};

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]); end--)
        end[-1] = '\0';
    return text;
}

static char next_character(const char **text)
{
    for (size_t i = 0; !isprint((unsigned char)**text) && i < sizeof look_alikes / sizeof *look_alikes; i++) {
        const size_t length = strlen(look_alikes[i].typed);
        if (!strncmp(*text, look_alikes[i].typed, length)) {
            *text += length;
            return look_alikes[i].meant;
        }
    }
    return *(*text)++;
}

char *lw_tidy_line(char *line)
{
    char *to = line;
    for (const char *from = line; *from;)
        *to++ = next_character(&from);
    *to = '\0';
    return trim(line);
}

/* The first of `wanted` that is outside quotes, or the end of the text. */
static char *find_unquoted(char *text, const char *wanted)
{
    for (;;) {
        char *found = text + strcspn(text, wanted), *opening = memchr(text, '"', found - text);
        char *closing = opening ? strchr(opening + 1, '"') : NULL;
        if (!closing)
            return found;
        text = closing + 1;
    }
}

static void drop_comment(char *line)
{
    for (char *mark = find_unquoted(line, "#"); *mark; mark = find_unquoted(mark + 1, "#"))
        if (mark > line && strchr(BLANKS, mark[-1])) {
            *mark = '\0';
            return;
        }
}

/* Whether runs of `separators` cut the line into a row's worth of words, none of which has a comma at its
 * edge. If so, any commas are within the fields. */
static bool splits_at(char *line, const char *separators)
{
    size_t words = 0;
    for (char *word = line; *word; words++) {
        char *end = find_unquoted(word, separators);
        if (*word == ',' || (end > word && end[-1] == ','))
            return false;
        word = end + strspn(end, separators);
    }
    return words >= LW_QUANTITIES;
}

static size_t count_commas(char *line)
{
    size_t count = 0;
    for (char *comma = find_unquoted(line, ","); *comma; comma = find_unquoted(comma + 1, ","))
        count++;
    return count;
}

static const char *separators_of(char *line, bool decimal_comma)
{
    if (*find_unquoted(line, ";"))
        return ";";
    if (splits_at(line, "\t"))
        return "\t";
    /* A short line such as "3 0,5" has a decimal comma, but "3,,,,,," does not. */
    const size_t commas = count_commas(line);
    if (!commas || (decimal_comma && commas < LW_QUANTITIES - 1) || splits_at(line, BLANKS))
        return BLANKS;
    return ",";
}

static char *unquote(char *field)
{
    const size_t length = strlen(field);
    if (length < 2 || !strchr("\"'", *field) || field[length - 1] != *field)
        return field;
    field[length - 1] = '\0';
    return trim(field + 1);
}

bool lw_split(char *line, bool decimal_comma, struct lw_fields *fields)
{
    drop_comment(line);
    line = trim(line);
    const char *separators = separators_of(line, decimal_comma);
    fields->delimited = strpbrk(separators, ",;");
    fields->count = fields->filled = 0;
    for (bool more = true; more;) {
        char *end = find_unquoted(line, separators);
        more = *end;
        *end = '\0';
        char *field = unquote(trim(line));
        if (*field || fields->delimited) {
            if (fields->count == LW_MOST_FIELDS)
                return false;
            fields->field[fields->count++] = field;
        }
        if (*field)
            fields->filled = fields->count;
        line = end + 1;
    }
    return true;
}

bool lw_looks_numeric(const char *field)
{
    field += strspn(field, "+-.,");
    return isdigit((unsigned char)*field) || !strcasecmp(field, "nan") || !strcasecmp(field, "inf");
}
