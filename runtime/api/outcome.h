/* How the public calls report errors. `call` is the caller's __func__, and the lock must not be held. */
#ifndef LANEWAY_OUTCOME_H
#define LANEWAY_OUTCOME_H

#include <stdbool.h>

/* Returns `error`, having put the call's name before its sentence. */
int lw_outcome(const char *call, int error);
/* For calls that return nothing: prints the error, and keeps it for the next wait. */
void lw_complain(const char *call, int error);
/* The same, with the lock. */
void lw_complain_locked(const char *call, int error);

bool lw_errors_are_fatal(void);

#endif
