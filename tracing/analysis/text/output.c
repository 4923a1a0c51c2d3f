#include "tracing/analysis/text/output.h"

#include "tracing/support/error.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const char *path)
{
    int code = errno ? errno : EIO;
    return lw_fail(code, "cannot write %s: %s", path, strerror(code));
}

int lw_write_whole(const char *path, int (*write)(FILE *file, const void *context), const void *context)
{
    if (strcmp(path, "-") == 0)
        return write(stdout, context);
    struct stat status;
    bool direct = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *draft = direct ? lw_format("%s", path) : lw_format("%s.%d.part", path, (int)getpid());
    FILE *file = fopen(draft, "we");
    int result = file ? write(file, context) : cannot_write(path);
    if (file && (ferror(file) | fclose(file)) && result == 0)
        result = cannot_write(path);
    if (!direct && result == 0 && rename(draft, path) != 0)
        result = cannot_write(path);
    if (!direct && result < 0)
        unlink(draft);
    free(draft);
    return result;
}
