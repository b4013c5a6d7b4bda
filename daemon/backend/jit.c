#include "daemon/backend/jit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/own/kernel.h"
#include "kernels/worker/resident.h"

// clang-format off
#define EACH_COMPILER_FUNCTION(X) \
    X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetErrorString) \
    X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
#define EACH_LINKER_FUNCTION(X) \
    X(nvJitLinkCreate) X(nvJitLinkDestroy) X(nvJitLinkAddData) X(nvJitLinkComplete) \
    X(nvJitLinkGetErrorLogSize) X(nvJitLinkGetErrorLog) X(nvJitLinkGetLinkedCubinSize) X(nvJitLinkGetLinkedCubin)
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

/* The source of what kernels/own/tile.cuh calls, or NULL. */
static char *write_dispatcher(const struct code *codes)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    for (const struct code *code = codes; code; code = code->next)
        for (unsigned i = 0; i < code->count; i++)
            fprintf(out, "extern \"C\" double %s(const void *, unsigned, void *);\n",
                    code_symbol(code, i).text);
    fputs("extern \"C\" double " OWN_DISPATCHER
          "(unsigned entry, const void *call, unsigned tile, void *scratch)\n"
          "{\nswitch (entry) {\n",
          out);
    for (const struct code *code = codes; code; code = code->next)
        for (unsigned i = 0; i < code->count; i++)
            fprintf(out, "case %uU: return %s(call, tile, scratch);\n", jit_entry(code, i),
                    code_symbol(code, i).text);
    fputs("}\nreturn 0;\n}\n", out);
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

static lk_status link_all(nvJitLinkHandle link, const struct code *codes, const struct code *dispatcher,
                          void **image, struct cause *cause)
{
    bool added = jit.nvJitLinkAddData(link, NVJITLINK_INPUT_FATBIN, relocatable_image,
                                      (size_t)(relocatable_image_end - relocatable_image),
                                      "lkd") == NVJITLINK_SUCCESS &&
                 add_code(link, dispatcher);
    const struct code *last = codes;
    for (const struct code *code = codes; code; code = code->next)
        added = added && add_code(link, last = code);
    size_t bytes = 0;
    if (added && jit.nvJitLinkComplete(link) == NVJITLINK_SUCCESS &&
        jit.nvJitLinkGetLinkedCubinSize(link, &bytes) == NVJITLINK_SUCCESS) {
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
    struct code dispatcher = {.file = "lkd's dispatcher"};
    struct option target = architecture_option(architecture);
    nvJitLinkHandle link = NULL;
    char *text = write_dispatcher(codes);
    lk_status status = text ? jit_compile(architecture, text, &dispatcher, cause) : out_of_memory(cause);
    if (status == LK_OK && jit.nvJitLinkCreate(&link, 1, (const char *[]){target.text}) != NVJITLINK_SUCCESS)
        status = fail(cause, LK_ERR_SYSTEM, "nvJitLink cannot link for sm_%d", architecture);
    if (status == LK_OK)
        status = link_all(link, codes, &dispatcher, image, cause);
    if (link)
        jit.nvJitLinkDestroy(&link);
    free(dispatcher.image);
    free(text);
    return status;
}
