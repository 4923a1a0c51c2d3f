/* Allocation that cannot fail: running out of memory ends the process with a message. */
#ifndef LANEWAY_MEMORY_H
#define LANEWAY_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

/* These never return NULL. lw_allocate clears the memory. */
void *lw_allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *lw_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *lw_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *lw_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* Ends the process with that message, for memory that was asked for in another way. */
_Noreturn void lw_out_of_memory(void);

/* Starts to bring the bytes into the processor's cache. They need not all be the caller's, or even mapped. */
static inline void lw_prefetch(const void *start, size_t size)
{
    const size_t cache_line = 64;
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += cache_line)
        __builtin_prefetch((const char *)start + offset);
}

/* The same for bytes that are about to be written, which another core must then give up. GCC knows the
 * instruction only if it may assume a recent processor, but older ones ignore it. */
static inline void lw_prefetch_to_write(const void *start, size_t size)
{
    const size_t cache_line = 64;
    for (size_t offset = 0; offset < size; offset += cache_line)
#ifdef __x86_64__
        __asm__("prefetchw (%0)" : : "r"((const char *)start + offset));
#else
        __builtin_prefetch((const char *)start + offset, 1);
#endif
}

#endif
