#include "tracing/support/error.h"

#include "tracing/support/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SENTENCE_SIZE = 1024
};

static _Thread_local char last_error[SENTENCE_SIZE];

int lw_fail(int code, const char *format, ...)
{
    char sentence[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    memcpy(last_error, sentence, strlen(sentence) + 1);
    return -code;
}

const char *lw_error(void)
{
    return last_error;
}

int lw_print_error(const char *program)
{
    char *sentence = lw_printable(last_error);
    if (*sentence)
        fprintf(stderr, "%s: %s\n", program, sentence);
    free(sentence);
    return EXIT_FAILURE;
}

void lw_warn(const char *format, ...)
{
    char sentence[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    fprintf(stderr, "laneway: warning: %s\n", sentence);
}

static void *granted(void *memory)
{
    if (!memory) {
        char host[HOST_NAME_MAX + 1] = "";
        gethostname(host, HOST_NAME_MAX);
        fprintf(stderr, "laneway: error: process %d on %s is out of memory\n", (int)getpid(), host);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

void *lw_allocate(size_t count, size_t size)
{
    return granted(calloc(count ? count : 1, size));
}

void *lw_resize(void *memory, size_t count, size_t size)
{
    return granted(reallocarray(memory, count ? count : 1, size));
}

char *lw_format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return granted(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *lw_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_format_list(format, arguments);
    va_end(arguments);
    return text;
}
