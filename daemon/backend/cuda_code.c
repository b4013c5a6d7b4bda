/* The CUDA back end: the resident kernel's code, and changing it for one that has other modules. */
#include <stdlib.h>
#include <utlist.h>

#include "daemon/backend/cuda.h"
#include "daemon/backend/jit.h"
#include "daemon/log.h"

/* The driver sets so much aside for every thread that the card can hold: over 1 GiB on an H100. */
enum { MOST_STACK_BYTES = 4096 };

static int attribute_of(CUfunction kernel, CUfunction_attribute attribute)
{
    int value = 0;
    cu.cuFuncGetAttribute(&value, attribute, kernel);
    return value;
}

static lk_status check_fit(const struct cuda *cuda, CUfunction kernel, struct cause *cause)
{
    int stack = attribute_of(kernel, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    if (stack > MOST_STACK_BYTES)
        return fail(cause, LK_ERR_LIMIT, "a thread would need %d bytes of stack, and has at most %d", stack,
                    MOST_STACK_BYTES);
    if (attribute_of(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) >
        attribute_of(cuda->resident.kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES))
        return fail(cause, LK_ERR_LIMIT, "it has shared memory of its own: use tile->scratch");
    if (attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) < BLOCK_THREADS)
        return fail(cause, LK_ERR_LIMIT,
                    "a thread would need %d registers, which leaves no room for %d of them",
                    attribute_of(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), BLOCK_THREADS);
    return LK_OK;
}

static lk_status load_image(struct cuda *cuda, const void *image, struct resident *resident,
                            struct cause *cause)
{
    *resident = (struct resident){0};
    if (!driver_ok(cu.cuModuleLoadData(&resident->module, image), "load the resident kernel", cause))
        return cause->status;
    if (driver_ok(cu.cuModuleGetFunction(&resident->kernel, resident->module, RESIDENT_KERNEL),
                  "find the kernel", cause) &&
        check_fit(cuda, resident->kernel, cause) == LK_OK &&
        driver_ok(cu.cuFuncSetAttribute(resident->kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        (int)(WORKER_BYTES + cuda->backend.traits.arena_bytes)),
                  "give the kernel its shared memory", cause))
        return LK_OK;
    cu.cuModuleUnload(resident->module);
    return cause->status;
}

lk_status cuda_load_first(struct cuda *cuda, struct cause *cause)
{
    if (load_image(cuda, resident_image, &cuda->resident, cause) != LK_OK)
        return cause->status;
    cuda->architecture = attribute_of(cuda->resident.kernel, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
    return LK_OK;
}

lk_status cuda_compile(struct backend *backend, const char *text, struct code *code, struct cause *cause)
{
    return jit_compile(((struct cuda *)backend)->architecture, text, code, cause);
}

/* With the workers away. The new kernel is launched even if none is wanted, since only that shows that it can
 * be. */
static lk_status change_kernel(struct cuda *cuda, const void *image, struct cause *cause)
{
    struct resident old = cuda->resident, fresh;
    if (load_image(cuda, image, &fresh, cause) != LK_OK)
        return cause->status;
    cuda->resident = fresh;
    lk_status status = cuda_launch(cuda, cause);
    if (status != LK_OK) {
        cuda_halt(cuda);
        cuda->resident = old;
        old = fresh;
    }
    /* Unloading waits for whatever kernel runs, so it is left to the next change. */
    cuda->retired = old.module;
    return status;
}

static lk_status pause_and_change(struct cuda *cuda, const void *image, uint64_t *pause_ns,
                                  struct cause *cause)
{
    struct cause failure;
    pthread_mutex_lock(&cuda->launch_lock);
    uint64_t began = clock_ns();
    cuda_halt(cuda);
    if (cuda->retired)
        cu.cuModuleUnload(cuda->retired);
    cuda->retired = NULL;
    lk_status status = change_kernel(cuda, image, cause);
    *pause_ns = cuda->wanted ? clock_ns() - began : 0;
    if (!cuda->wanted)
        cuda_halt(cuda);
    /* If this fails, the next `check` finds no kernel and ends the daemon. */
    else if (status != LK_OK && cuda_launch(cuda, &failure) != LK_OK)
        log_error("%s", failure.text);
    pthread_mutex_unlock(&cuda->launch_lock);
    return status;
}

/* The back end's copy of a module's code. So a module can end at once, also while another is being linked. */
struct linked {
    struct code code;
    char names[MAX_KERNELS][LK_MAX_NAME + 1];
    _Atomic bool is_dead;
    char image[];
};

static struct linked *copy_code(const struct code *code)
{
    struct linked *linked = calloc(1, sizeof *linked + code->bytes);
    if (!linked)
        return NULL;
    linked->code = (struct code){code->id, .bytes = code->bytes, .count = code->count};
    memcpy(linked->code.file, code->file, sizeof code->file);
    linked->code.image = memcpy(linked->image, code->image, code->bytes);
    for (unsigned i = 0; i < code->count; i++)
        linked->code.names[i] =
            memcpy(linked->names[i], code->names[i], strnlen(code->names[i], LK_MAX_NAME));
    return linked;
}

void cuda_bury_codes(struct cuda *cuda)
{
    struct code *code, *later;
    DL_FOREACH_SAFE (cuda->codes, code, later) {
        if (((struct linked *)code)->is_dead) {
            DL_DELETE(cuda->codes, code);
            free(code);
        }
    }
}

lk_status cuda_install(struct backend *backend, struct code *code, struct cause *cause)
{
    struct cuda *cuda = cuda_enter(backend);
    struct linked *linked = copy_code(code);
    if (!linked)
        return out_of_memory(cause);
    void *image = NULL;
    pthread_mutex_lock(&cuda->codes_lock);
    cuda_bury_codes(cuda);
    bool has_room = jit_place(cuda->codes, &linked->code);
    DL_APPEND(cuda->codes, &linked->code);
    lk_status status = has_room
                           ? jit_link(cuda->architecture, cuda->codes, &image, cause)
                           : fail(cause, LK_ERR_LIMIT, "plans keep too many old modules alive: free some");
    if (status == LK_OK && (status = pause_and_change(cuda, image, &code->pause_ns, cause)) != LK_OK)
        cause_set(cause, status, "%s does not fit the workers: %s", code->file, cause->text);
    memcpy(code->entries, linked->code.entries, sizeof code->entries);
    code->library = linked;
    linked->is_dead = status != LK_OK;
    pthread_mutex_unlock(&cuda->codes_lock);
    free(image);
    return status;
}

/* Its code stays in the kernel until the next change, which spares the workers a pause. */
void cuda_uninstall(struct backend *backend, struct code *code)
{
    (void)backend;
    ((struct linked *)code->library)->is_dead = true;
}
