/* When the process crashes, says which task on which lane did it, before whatever else would have happened.
 */
#ifndef LANEWAY_FAULTS_H
#define LANEWAY_FAULTS_H

#include "runtime/discovery/discovery.h"

void lw_faults_watch(const struct lw_site *site);
void lw_faults_unwatch(void);

#endif
