#include "tracing/store/archive/library.h"

#include "common/error.h"
#include "common/memory.h"
#include "tracing/store/run_directory.h"

#include <errno.h>
#include <otf2/OTF2_Pthread_Locks.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static _Thread_local struct {
    int code;
    char sentence[512];
} first_error;

static OTF2_ErrorCode keep_error(void *unused, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)unused, (void)file, (void)line, (void)function;
    if (first_error.code || code == OTF2_WARNING || code == OTF2_DEPRECATED)
        return code;
    int system_error = errno;
    bool from_system = format && strncmp(format, "POSIX", strlen("POSIX")) == 0 && system_error;
    first_error.code = from_system ? system_error : EBADMSG;
    if (from_system || !format)
        snprintf(first_error.sentence, sizeof first_error.sentence, "%s", strerror(first_error.code));
    else
        vsnprintf(first_error.sentence, sizeof first_error.sentence, format, arguments);
    return code;
}

static void take_over_errors(void)
{
    OTF2_Error_RegisterCallback(keep_error, NULL);
}

void lw_otf2_begin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_over_errors);
    first_error.code = 0;
}

bool lw_otf2_failed(void)
{
    return first_error.code != 0;
}

int lw_otf2_result(void)
{
    return first_error.code ? lw_fail(first_error.code, "%s", first_error.sentence) : 0;
}

static OTF2_FlushType always_flush(void *unused, OTF2_FileType type, OTF2_LocationRef location, void *writer,
                                   bool last)
{
    (void)unused, (void)type, (void)location, (void)writer, (void)last;
    return OTF2_FLUSH;
}

/* A writer that is refused a second chunk writes out its first. */
static void *allocate_chunk(void *unused, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
                            uint64_t size)
{
    (void)unused, (void)type, (void)location;
    if (*chunk)
        return NULL;
    *chunk = lw_resize(NULL, size, 1);
    return *chunk;
}

static void free_chunk(void *unused, OTF2_FileType type, OTF2_LocationRef location, void **chunk, bool last)
{
    (void)unused, (void)type, (void)location, (void)last;
    free(*chunk);
    *chunk = NULL;
}

OTF2_Archive *lw_otf2_create(const char *directory, size_t largest_definition)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    static const OTF2_MemoryCallbacks memory = {.otf2_allocate = allocate_chunk, .otf2_free_all = free_chunk};
    uint64_t definition_chunk = OTF2_CHUNK_SIZE_MIN;
    while (definition_chunk < MIN(largest_definition, OTF2_CHUNK_SIZE_MAX))
        definition_chunk *= 2;
    OTF2_Archive *archive =
        OTF2_Archive_Open(directory, LW_ARCHIVE_NAME, OTF2_FILEMODE_WRITE, LW_EVENT_CHUNK_SIZE,
                          definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive) {
        OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
        OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
        OTF2_Pthread_Archive_SetLockingCallbacks(archive, NULL);
        OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    }
    return archive;
}
