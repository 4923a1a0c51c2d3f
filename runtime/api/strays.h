/* Tasks that went to the server's own StarPU, from code that does not call Laneway. */
#ifndef LANEWAY_STRAYS_H
#define LANEWAY_STRAYS_H

/* For a server without lanes, where they would wait for ever. Call it now and then: it ends the run if there
 * are any. */
void lw_strays_check(void);

#endif
