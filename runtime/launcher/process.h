/* Finding and running other programs. */
#ifndef LANEWAY_LAUNCHER_PROCESS_H
#define LANEWAY_LAUNCHER_PROCESS_H

#include "runtime/launcher/words.h"

/* The absolute path of the program that a shell would run for `name`, the caller's to free. */
char *lw_program_find(const char *name);

/* Replaces this process with the command, or says why not and ends it. */
_Noreturn void lw_process_become(const struct lw_words *command);

/* Runs a command with no input, and adds the lines it prints to `lines`. Returns its exit status. */
int lw_process_capture(const struct lw_words *command, struct lw_words *lines);

/* The exit status that a shell gives for a result of waitpid. */
int lw_process_status(int wait_result);

#endif
