/* A build without CUDA finds no GPU, so no lane ever reaches the calls that would need one. */
#include "runtime/starpu/cuda.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

bool lw_cuda_is_built(void)
{
    return false;
}

bool lw_cuda_has_started(void)
{
    return false;
}

/* clang-format off */
uint64_t lw_cuda_contexts(void) { abort(); }
int lw_cuda_current(void) { abort(); }
void lw_cuda_choose(int ordinal) { abort(); }
void lw_cuda_leave(int ordinal) { abort(); }
char *lw_cuda_version(void) { abort(); }
int lw_cuda_count(void) { abort(); }
void lw_cuda_describe(int ordinal, struct lw_device *device) { abort(); }
const void *lw_cuda_properties(int worker) { abort(); }
size_t lw_cuda_properties_size(void) { abort(); }
void lw_cuda_copy_properties(void *to) { abort(); }
void lw_cuda_copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width,
                       size_t rows) { abort(); }
void *lw_cuda_allocate_pinned(size_t size) { abort(); }
void lw_cuda_free_pinned(void *start) { abort(); }
bool lw_cuda_pin(void *start, size_t size) { abort(); }
void lw_cuda_unpin(void *start) { abort(); }
void lw_cuda_copy_now(int ordinal, void *to, const void *from, size_t size) { abort(); }
void lw_cuda_stop_copying(void) { abort(); }
void lw_cuda_start_timing(const struct lw_timing_setup *setup) { abort(); }
void lw_cuda_stop_timing(void) { abort(); }
const struct starpu_data_copy_methods *lw_cuda_copy_methods(void) { abort(); }
bool lw_cuda_claim_cupti(void) { abort(); }
void lw_cuda_release_cupti(void) { abort(); }
void lw_cuda_free_spans(void) { abort(); }
enum lw_span_state lw_cuda_span_progress(struct lw_span *span) { abort(); }
struct lw_span *lw_cuda_begin_span(bool follows, bool is_one_of_many) { abort(); }
enum lw_span_state lw_cuda_span_state(struct lw_span *span) { abort(); }
struct lw_span *lw_cuda_read_back(void *to, const void *from, size_t size) { abort(); }
void lw_cuda_settle_read_back(struct lw_span *span, struct lw_copied copied) { abort(); }
void lw_cuda_end_span(struct lw_span *span) { abort(); }
int64_t lw_cuda_await_span(struct lw_span *span) { abort(); }
void lw_cuda_settle_span(struct lw_span *span, int64_t *start, int64_t *end) { abort(); }
void lw_cuda_settle_copies(void) { abort(); }
void lw_cuda_collect(struct lw_events *events) { abort(); }
/* clang-format on */

/* NOLINTEND(misc-unused-parameters) */
