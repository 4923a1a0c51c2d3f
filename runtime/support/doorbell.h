/* Wakes napping threads. Ringing costs no system call while nobody naps. Zero is a doorbell. */
#ifndef LANEWAY_DOORBELL_H
#define LANEWAY_DOORBELL_H

#include <stdatomic.h>
#include <stdint.h>

struct lw_doorbell {
    atomic_uint rings;
    atomic_int sleepers;
};

void lw_doorbell_ring(struct lw_doorbell *doorbell, int threads);

/* Count the rings, look for work, and only then wait with that count, so that no ring is missed. */
unsigned lw_doorbell_rings(struct lw_doorbell *doorbell);
void lw_doorbell_wait(struct lw_doorbell *doorbell, unsigned rings, int64_t timeout);

#endif
