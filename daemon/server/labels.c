#include "daemon/server/labels.h"

#include <stdio.h>

/* More keeps older runs in a trace named, for 256 bytes each. */
enum { MOST_RETIRED = 4096 };

struct label *labels_add(struct labels *labels, uint64_t plan, const char *partition,
                         const struct client *client)
{
    struct label *label = malloc(sizeof *label);
    if (!label)
        return NULL;
    *label = (struct label){.plan = plan, .client = *client};
    snprintf(label->partition, sizeof label->partition, "%s", partition);
    HASH_ADD(hh, labels->all, plan, sizeof label->plan, label);
    if (HASH_ADDED(label))
        return label;
    free(label);
    return NULL;
}

void label_add_kind(struct label *label, const char *kind)
{
    if (!label)
        return;
    size_t length = strlen(kind), used = strlen(label->kind);
    for (const char *had = label->kind; had < label->kind + used; had += strcspn(had, "+") + 1)
        if (strcspn(had, "+") == length && strncmp(had, kind, length) == 0)
            return;
    snprintf(label->kind + used, sizeof label->kind - used, "%s%s", used ? "+" : "", kind);
}

static struct label *find(const struct labels *labels, uint64_t plan)
{
    struct label *label = NULL;
    HASH_FIND(hh, labels->all, &plan, sizeof plan, label);
    return label;
}

const struct label *labels_find(const struct labels *labels, uint64_t plan)
{
    return find(labels, plan);
}

void labels_retire(struct labels *labels, uint64_t plan)
{
    struct label *label = find(labels, plan);
    if (!label)
        return;
    HASH_DEL(labels->all, label);
    if (labels->retired || (labels->retired = calloc(MOST_RETIRED, sizeof *label))) {
        struct label *kept = &labels->retired[labels->next_retired++ % MOST_RETIRED];
        if (kept->retired && labels->all)
            HASH_DEL(labels->all, kept);
        *kept = *label;
        HASH_ADD(hh, labels->all, plan, sizeof kept->plan, kept);
        kept->retired = HASH_ADDED(kept);
    }
    free(label);
}

void labels_destroy(struct labels *labels)
{
    struct label *label = labels->all;
    HASH_CLEAR(hh, labels->all);
    for (struct label *later; label; label = later) {
        later = label->hh.next;
        if (!label->retired)
            free(label);
    }
    free(labels->retired);
    *labels = (struct labels){0};
}
