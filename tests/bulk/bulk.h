/* A program for plain StarPU whose cases move or hold much data. Each checks its values, and prints its
 * figures as lines of JSON. */
#ifndef LANEWAY_TESTS_BULK_H
#define LANEWAY_TESTS_BULK_H

#include <starpu.h>
#include <stdbool.h>

enum {
    MEBIBYTE = 1 << 20
};

/* Each takes the numbers from the command line. */
void run_product(const long *numbers);
void run_loop(const long *numbers);
void run_relay(const long *numbers);
void run_latency(const long *numbers);
void run_burst(const long *numbers);
void run_stream(const long *numbers);
void run_arguments(const long *numbers);
void run_hoard(const long *numbers);
void run_killed(const long *numbers);

/* From starpu_malloc, or with BULK_MALLOC=1 from malloc. */
double *allocate_values(size_t count);
void free_values(double *values, size_t count);
void require(bool condition, const char *what);
double seconds_now(void);

/* The most resident memory that this process has had, in bytes; and that of the lanes' processes. */
long peak_memory(void);
long peak_memory_of_lanes(void);

/* kernels.c. Call it once StarPU runs. */
void kernels_start(void);
void kernels_stop(void);
/* C += A B, on square matrices of which B is a multiple of the identity. Only a real GPU does all the
 * arithmetic. */
extern struct starpu_codelet multiply_codelet;
/* Doubles a vector. */
extern struct starpu_codelet double_codelet;
/* Adds its second vector to its first. */
extern struct starpu_codelet add_codelet;
/* Does nothing with any number of handles, on a CPU lane. */
extern struct starpu_codelet empty_codelet;

#endif
