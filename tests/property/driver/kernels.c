#include "tests/property/driver/kernels.h"

#include "tests/property/driver/access.h"
#include "tests/property/driver/failure.h"
#include "tests/simulated/host_kernel.h"

#include <string.h>

static struct buffer find_buffer(void *interfaces[], int index)
{
    reach_simulated_gpu();
    struct starpu_task *task = starpu_task_get_current();
    return buffer_from_interface(buffer_interface_of(STARPU_TASK_GET_HANDLE(task, index)), interfaces[index]);
}

/* All checks come first, since a task may name a handle twice. */
static void make_accesses(void *interfaces[], void *bytes)
{
    const struct kernel_argument *argument = bytes;
    if (argument->awaits_prologue)
        fail(&argument->place, "the kernel does not see what the prologue did");
    struct buffer buffers[MOST_ACCESSES];
    for (int i = 0; i < argument->access_count; i++) {
        buffers[i] = find_buffer(interfaces, i);
        access_check(&argument->place, &argument->accesses[i], &buffers[i]);
    }
    for (int i = 0; i < argument->access_count; i++)
        access_write(&argument->accesses[i], &buffers[i]);
}

static void add(void *interfaces[], void *unused)
{
    (void)unused;
    struct buffer sum = find_buffer(interfaces, 0);
    struct buffer term = find_buffer(interfaces, 1);
    for (unsigned i = 0; i < shape_count(&sum.shape); i++) {
        uint32_t *to = buffer_element(&sum, i);
        const uint32_t *from = buffer_element(&term, i);
        for (unsigned word = 0; word < sum.shape.words; word++)
            to[word] += from[word];
    }
}

static void clear(void *interfaces[], void *unused)
{
    (void)unused;
    struct buffer buffer = find_buffer(interfaces, 0);
    for (unsigned i = 0; i < shape_count(&buffer.shape); i++)
        memset(buffer_element(&buffer, i), 0, shape_element_size(&buffer.shape));
}

struct starpu_codelet access_codelet = {
    .name = "access", .cpu_funcs = {make_accesses}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
struct starpu_codelet add_codelet = {
    .name = "add", .cpu_funcs = {add}, .nbuffers = 2, .modes = {STARPU_RW | STARPU_COMMUTE, STARPU_R}};
struct starpu_codelet clear_codelet = {
    .name = "clear", .cpu_funcs = {clear}, .nbuffers = 1, .modes = {STARPU_W}};

void kernels_offer_to_simulated_gpus(void)
{
    struct starpu_codelet *codelets[] = {&access_codelet, &add_codelet, &clear_codelet};
    for (size_t i = 0; i < sizeof codelets / sizeof *codelets; i++)
        codelets[i]->cuda_funcs[0] = codelets[i]->cpu_funcs[0];
}
