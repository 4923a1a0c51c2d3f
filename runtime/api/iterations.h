/* The steps that the program marks. All under the front's lock. */
#ifndef LANEWAY_ITERATIONS_H
#define LANEWAY_ITERATIONS_H

#include <stdint.h>

/* The outermost open one, or -1. */
int64_t lw_iterations_current(void);
/* Closes those that the program left open. */
void lw_iterations_close(void);

#endif
