#include "daemon/partitions.h"

#include "daemon/name.h"

void partitions_init(struct partitions *partitions)
{
    *partitions = (struct partitions){.list[SHARED_PARTITION].name = "shared", .count = 1};
}

int partitions_find(const struct partitions *partitions, const char *name, size_t name_length)
{
    for (unsigned i = 0; i < partitions->count; i++) {
        const char *known = partitions->list[i].name;
        if (strlen(known) == name_length && memcmp(known, name, name_length) == 0)
            return (int)i;
    }
    return -1;
}

lk_status partitions_reserve(struct partitions *partitions, const char *name, size_t name_length,
                             unsigned workers, struct cause *cause)
{
    struct partition partition = {.first_worker = partitions->reserved, .workers = workers};
    if (name_copy(partition.name, name, name_length, cause) != LK_OK)
        return cause->status;
    int twin = partitions_find(partitions, name, name_length);
    if (twin == SHARED_PARTITION)
        return fail(cause, LK_ERR_EXISTS, "\"shared\" holds whatever is not reserved; pick another name");
    if (twin >= 0)
        return fail(cause, LK_ERR_EXISTS, "there is already a partition \"%s\"", partition.name);
    if (partitions->count == MAX_PARTITIONS)
        return fail(cause, LK_ERR_LIMIT, "there can be at most %d partitions", MAX_PARTITIONS);
    partitions->list[partitions->count++] = partition;
    partitions->reserved += workers;
    return LK_OK;
}

lk_status partitions_settle(struct partitions *partitions, unsigned workers, struct cause *cause)
{
    for (unsigned i = SHARED_PARTITION + 1; i < partitions->count; i++) {
        const struct partition *partition = &partitions->list[i];
        if (partition->first_worker + partition->workers >= workers)
            return fail(cause, LK_ERR_LIMIT,
                        "cannot reserve %u SMs for \"%s\": %u of %u are free, since \"shared\" keeps one",
                        partition->workers, partition->name, workers - 1 - partition->first_worker, workers);
    }
    partitions->list[SHARED_PARTITION].first_worker = partitions->reserved;
    partitions->list[SHARED_PARTITION].workers = workers - partitions->reserved;
    return LK_OK;
}
