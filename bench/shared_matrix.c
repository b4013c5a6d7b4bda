/* Matrices by source, kept until the program ends. */
#include <pthread.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/pose.h"

struct entry {
    struct entry *next;
    pthread_mutex_t loading;
    bool loaded;
    struct sparse matrix;
    char source[];
};

static struct entry *entry_for(const char *source)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct entry *entries;
    pthread_mutex_lock(&lock);
    struct entry *entry = entries;
    while (entry && strcmp(entry->source, source) != 0)
        entry = entry->next;
    if (!entry) {
        size_t bytes = strlen(source) + 1;
        entry = allocate(1, sizeof *entry + bytes);
        memcpy(entry->source, source, bytes);
        pthread_mutex_init(&entry->loading, NULL);
        entry->next = entries;
        entries = entry;
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

const struct sparse *shared_matrix(const char *source)
{
    struct entry *entry = entry_for(source);
    struct format_error error;
    pthread_mutex_lock(&entry->loading);
    if (!entry->loaded && !sparse_load(source, &entry->matrix, &error))
        die("%s", error.text);
    entry->loaded = true;
    pthread_mutex_unlock(&entry->loading);
    return &entry->matrix;
}
