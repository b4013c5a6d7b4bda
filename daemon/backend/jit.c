#include "daemon/backend/jit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "kernels/own/kernel.h"
#include "kernels/worker/resident.h"

// clang-format off
#define EACH_COMPILER_FUNCTION(X) \
    X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetErrorString) \
    X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
#define EACH_LINKER_FUNCTION(X) \
    X(nvJitLinkCreate) X(nvJitLinkDestroy) X(nvJitLinkAddData) X(nvJitLinkComplete) \
    X(nvJitLinkGetErrorLogSize) X(nvJitLinkGetErrorLog) X(nvJitLinkGetInfoLogSize) X(nvJitLinkGetInfoLog) \
    X(nvJitLinkGetLinkedCubinSize) X(nvJitLinkGetLinkedCubin)
// clang-format on

static struct {
#define JIT_MEMBER(name) __typeof__(name) *(name);
    EACH_COMPILER_FUNCTION(JIT_MEMBER)
    EACH_LINKER_FUNCTION(JIT_MEMBER)
} jit;

struct function {
    const char *name;
    void **address;
};

/* Of the major version that built the resident kernel, since no other links with that. */
static lk_status load_library(const char *stem, const struct function *functions, bool is_versioned,
                              struct cause *cause)
{
    enum { MAJOR = CUDA_VERSION / 1000 };
    char name[64];
    snprintf(name, sizeof name, "lib%s.so.%d", stem, MAJOR);
    void *library = dlopen(name, RTLD_NOW);
    for (; library && functions->name; functions++) {
        snprintf(name, sizeof name, "__%s_%d_0", functions->name, MAJOR);
        if (!(*functions->address = dlsym(library, is_versioned ? name : functions->name)))
            library = NULL;
    }
    if (!library)
        return fail(cause, LK_ERR_SYSTEM,
                    "modules need NVRTC and nvJitLink of CUDA %d.%d or a later %d.x: %s", MAJOR,
                    CUDA_VERSION / 10 % 100, MAJOR, dlerror());
    return LK_OK;
}

/* A failure is tried again, since the libraries may have been installed meanwhile. */
static lk_status load(struct cause *cause)
{
#define JIT_FUNCTION(name) {#name, (void **)&jit.name},
    static const struct function compiler[] = {EACH_COMPILER_FUNCTION(JIT_FUNCTION){0}};
    static const struct function linker[] = {EACH_LINKER_FUNCTION(JIT_FUNCTION){0}};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool loaded;
    pthread_mutex_lock(&lock);
    loaded = loaded || (load_library("nvrtc", compiler, false, cause) == LK_OK &&
                        load_library("nvJitLink", linker, true, cause) == LK_OK);
    lk_status status = loaded ? LK_OK : cause->status;
    pthread_mutex_unlock(&lock);
    return status;
}

struct option {
    char text[32];
};

static struct option architecture_option(int architecture)
{
    struct option option;
    snprintf(option.text, sizeof option.text, "-arch=sm_%d", architecture);
    return option;
}

static lk_status take_image(nvrtcProgram program, nvrtcResult result, struct code *code, struct cause *cause)
{
    if (result == NVRTC_SUCCESS) {
        jit.nvrtcGetCUBINSize(program, &code->bytes);
        if (!(code->image = malloc(code->bytes)))
            return out_of_memory(cause);
        jit.nvrtcGetCUBIN(program, code->image);
        return LK_OK;
    }
    size_t bytes = 0;
    jit.nvrtcGetProgramLogSize(program, &bytes);
    char *log = calloc(1, bytes + 1);
    if (!log)
        return out_of_memory(cause);
    jit.nvrtcGetProgramLog(program, log);
    code_blame(code, *log ? log : jit.nvrtcGetErrorString(result), cause);
    free(log);
    return cause->status;
}

lk_status jit_compile(int architecture, const char *text, struct code *code, struct cause *cause)
{
    /* lk_module.h stands in for the C library's headers. */
    static const char *const names[] = {"lk_module.h", "math.h",   "float.h", "stdbool.h",
                                        "stddef.h",    "stdint.h", "string.h"};
    const char *const headers[] = {module_header, "", "", "", "", "", ""};
    struct option target = architecture_option(architecture);
    /* Linked code does not inherit the kernel's cap on registers. 940 is a missing return. */
    const char *const options[] = {target.text,        "-std=c++20",      "-rdc=true",
                                   "-maxrregcount=64", "-default-device", "-no-source-include",
                                   "-diag-error=940"};
    nvrtcProgram program = NULL;
    if (load(cause) != LK_OK)
        return cause->status;
    if (jit.nvrtcCreateProgram(&program, text, code->file, sizeof names / sizeof *names, headers, names))
        return out_of_memory(cause);
    lk_status status = take_image(
        program, jit.nvrtcCompileProgram(program, sizeof options / sizeof *options, options), code, cause);
    jit.nvrtcDestroyProgram(&program);
    return status;
}

/* The table lies in constant memory, with the modules' own constants. */
enum { TABLE_PLACES = 2 * MAX_MODULES * MAX_KERNELS };

bool jit_place(const struct code *codes, struct code *code)
{
    bool taken[TABLE_PLACES] = {0};
    for (const struct code *other = codes; other; other = other->next)
        for (unsigned i = 0; i < other->count; i++)
            taken[other->entries[i]] = true;
    unsigned placed = 0;
    for (unsigned place = 0; place < TABLE_PLACES && placed < code->count; place++)
        if (!taken[place])
            code->entries[placed++] = place;
    return placed == code->count;
}

/* The table's source, or NULL. */
static char *write_table(const struct code *codes)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    struct {
        const struct code *code;
        unsigned kernel;
    } places[TABLE_PLACES] = {0};
    uint64_t end = 0;
    fputs("typedef double entry(const void *, unsigned, void *);\nextern \"C\" {\n", out);
    for (const struct code *code = codes; code; code = code->next) {
        for (unsigned i = 0; i < code->count; i++) {
            fprintf(out, "entry %s;\n", code_symbol(code, i).text);
            places[code->entries[i]].code = code;
            places[code->entries[i]].kernel = i;
            end = MAX(end, code->entries[i] + 1);
        }
    }
    fputs("__constant__ entry *" OWN_ENTRIES "[] = {\n", out);
    for (uint64_t at = 0; at < end; at++)
        fprintf(out, "%s,\n",
                places[at].code ? code_symbol(places[at].code, places[at].kernel).text : "nullptr");
    fputs("};\n}\n", out);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}

static bool add_code(nvJitLinkHandle link, const struct code *code)
{
    return jit.nvJitLinkAddData(link, NVJITLINK_INPUT_CUBIN, code->image, code->bytes, code->file) ==
           NVJITLINK_SUCCESS;
}

/* The linker then gives a stack size of 0, and only warns. */
static lk_status refuse_recursion(nvJitLinkHandle link, const struct code *code, struct cause *cause)
{
    size_t bytes = 0;
    jit.nvJitLinkGetInfoLogSize(link, &bytes);
    char *log = calloc(1, bytes + 1);
    if (!log)
        return out_of_memory(cause);
    jit.nvJitLinkGetInfoLog(link, log);
    bool is_unbounded = strstr(log, "cannot be statically determined");
    free(log);
    if (is_unbounded)
        return fail(cause, LK_ERR_ARGUMENT,
                    "%s: on a GPU no function may call itself, since its stack could overflow", code->file);
    return LK_OK;
}

static lk_status link_all(nvJitLinkHandle link, const struct code *codes, const struct code *table,
                          void **image, struct cause *cause)
{
    bool added = jit.nvJitLinkAddData(link, NVJITLINK_INPUT_FATBIN, relocatable_image,
                                      (size_t)(relocatable_image_end - relocatable_image),
                                      "lkd") == NVJITLINK_SUCCESS &&
                 add_code(link, table);
    const struct code *last = codes;
    for (const struct code *code = codes; code; code = code->next)
        added = added && add_code(link, last = code);
    size_t bytes = 0;
    if (added && jit.nvJitLinkComplete(link) == NVJITLINK_SUCCESS &&
        jit.nvJitLinkGetLinkedCubinSize(link, &bytes) == NVJITLINK_SUCCESS) {
        if (refuse_recursion(link, last, cause) != LK_OK)
            return cause->status;
        if (!(*image = malloc(bytes)))
            return out_of_memory(cause);
        jit.nvJitLinkGetLinkedCubin(link, *image);
        return LK_OK;
    }
    jit.nvJitLinkGetErrorLogSize(link, &bytes);
    char *log = calloc(1, bytes + 1);
    if (!log)
        return out_of_memory(cause);
    jit.nvJitLinkGetErrorLog(link, log);
    code_blame(last, *log ? log : "it does not link", cause);
    free(log);
    return cause->status;
}

lk_status jit_link(int architecture, const struct code *codes, void **image, struct cause *cause)
{
    struct code table = {.file = "lkd's table of kernels"};
    struct option target = architecture_option(architecture);
    nvJitLinkHandle link = NULL;
    char *text = write_table(codes);
    lk_status status = text ? jit_compile(architecture, text, &table, cause) : out_of_memory(cause);
    if (status == LK_OK && jit.nvJitLinkCreate(&link, 1, (const char *[]){target.text}) != NVJITLINK_SUCCESS)
        status = fail(cause, LK_ERR_SYSTEM, "nvJitLink cannot link for sm_%d", architecture);
    if (status == LK_OK)
        status = link_all(link, codes, &table, image, cause);
    if (link)
        jit.nvJitLinkDestroy(&link);
    free(table.image);
    free(text);
    return status;
}
