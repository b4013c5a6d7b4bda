#include "daemon/backend/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

struct driver cu;

bool driver_ok(CUresult result, const char *doing, struct cause *cause)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *words = NULL;
    cu.cuGetErrorString(result, &words);
    cause_set(cause, result == CUDA_ERROR_OUT_OF_MEMORY ? LK_ERR_MEMORY : LK_ERR_DEVICE, "cannot %s: %s",
              doing, words ? words : "unknown CUDA error");
    return false;
}

int driver_attribute(CUdevice device, CUdevice_attribute attribute)
{
    int value = 0;
    cu.cuDeviceGetAttribute(&value, attribute, device);
    return value;
}

/* cuda.h turns many names into those of versioned symbols, so a name is expanded before it is quoted. */
#define QUOTE(name) #name
#define DRIVER_SYMBOL(name) {QUOTE(name), (void **)&cu.name},

static lk_status load(struct cause *cause)
{
    static const struct {
        const char *name;
        void **function;
    } symbols[] = {EACH_DRIVER_FUNCTION(DRIVER_SYMBOL){"cuCtxCreate_v2", (void **)&cu.create_context}};

    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(cause, LK_ERR_DEVICE, "no NVIDIA driver: %s", dlerror());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        *symbols[i].function = dlsym(library, symbols[i].name);
        if (!*symbols[i].function)
            return fail(cause, LK_ERR_DEVICE, "the NVIDIA driver is too old: it lacks %s", symbols[i].name);
    }
    /* Loading code later would wait for the resident kernel to end. */
    const char *variable = "CUDA_MODULE_LOADING", *before = getenv(variable);
    setenv(variable, "EAGER", 1);
    CUresult result = cu.cuInit(0);
    /* A command that lkd runs gets the user's own setting. glibc never frees a value that it has replaced. */
    before ? setenv(variable, before, 1) : unsetenv(variable);
    return driver_ok(result, "start CUDA", cause) ? LK_OK : cause->status;
}

static bool is_called(CUdevice device, int index, const char *name)
{
    char text[48];
    snprintf(text, sizeof text, "%d", index);
    CUuuid uuid;
    if (strcasecmp(name, text) == 0)
        return true;
    if (cu.cuDeviceGetUuid_v2(&uuid, device) != CUDA_SUCCESS)
        return false;
    int length = 0;
    for (int i = 0; i < 16; i++)
        length += snprintf(text + length, sizeof text - length,
                           i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x", (unsigned char)uuid.bytes[i]);
    return strcasecmp(strncasecmp(name, "GPU-", 4) == 0 ? name + 4 : name, text) == 0;
}

lk_status driver_open(const char *name, CUdevice *device, int *index, struct cause *cause)
{
    int count = 0;
    if (load(cause) != LK_OK || !driver_ok(cu.cuDeviceGetCount(&count), "count the GPUs", cause))
        return cause->status;
    for (*index = 0; *index < count; ++*index)
        if (cu.cuDeviceGet(device, *index) == CUDA_SUCCESS && (!name || is_called(*device, *index, name)))
            return LK_OK;
    if (!name)
        return fail(cause, LK_ERR_DEVICE, "the driver sees none");
    return fail(cause, LK_ERR_NOT_FOUND, "none of the %d GPUs is \"%s\" (see `nvidia-smi -L`)", count, name);
}
