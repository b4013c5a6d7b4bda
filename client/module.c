/* Modules. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"

lk_status lk_module_load_source(lk_client *client, const char *name, const char *source, size_t bytes,
                                const char *file, const lk_info **about)
{
    if (about)
        *about = NULL;
    msgpack_packer *packer = call_begin(client, "load", 3);
    pack_name(packer, name);
    /* One byte too many gets the daemon's refusal. */
    msgpack_pack_bin_with_body(packer, source, bytes > MAX_SOURCE ? MAX_SOURCE + 1 : bytes);
    msgpack_pack_str_with_body(packer, file ? file : "", file ? strnlen(file, FILENAME_MAX) : 0);
    const msgpack_object *reply = NULL;
    lk_status status = call_end(client, &reply);
    return status == LK_OK && about ? info_keep(client, reply, about) : status;
}

lk_status lk_module_load(lk_client *client, const char *path, const char *name, const lk_info **about)
{
    if (about)
        *about = NULL;
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path, *dot = strrchr(base, '.');
    char stem[LK_MAX_NAME + 2];
    snprintf(stem, sizeof stem, "%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);

    char *source = malloc(MAX_SOURCE + 1);
    FILE *file = source ? fopen(path, "re") : NULL;
    size_t bytes = file ? fread(source, 1, MAX_SOURCE + 1, file) : 0;
    lk_status status = file && !ferror(file)
                           ? lk_module_load_source(client, name ? name : stem, source, bytes, path, about)
                           : fail(&client->cause, LK_ERR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    free(source);
    return status;
}

lk_status lk_module_unload(lk_client *client, const char *name)
{
    const msgpack_object *reply = NULL;
    pack_name(call_begin(client, "unload", 1), name);
    return call_end(client, &reply);
}
