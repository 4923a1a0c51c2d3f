/* Users' text (codelet names, host names, command lines) may hold any bytes. */
#ifndef LANEWAY_TEXT_H
#define LANEWAY_TEXT_H

/* A copy, the caller's to free, that is valid UTF-8 on one line and cannot steer a terminal: tabs and line
 * ends become spaces, and other controls and broken sequences U+FFFD. Each format still has to quote it. */
char *lw_printable(const char *text) __attribute__((returns_nonnull));

#endif
