/* lkreplay: runs a target on files, or on its seeds and on mutants of them that are the same every time. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/fuzz/mutate.h"

/* An input that has not ended by then never will, however busy the machine is. */
enum { HANG_SECONDS = 120, ROOM = 8192 };

static const char usage[] =
    "usage: lkreplay --list\n"
    "       lkreplay TARGET [--mutants N | FILE...]\n"
    "It writes files in the working directory. `input` is the one that it tried last.";

static bool try(const struct target *target, struct span input)
{
    file_put("input", input);
    alarm(HANG_SECONDS);
    return target->try(input, target->file);
}

static unsigned count_descriptors(void)
{
    unsigned count = 0;
    DIR *folder = opendir("/proc/self/fd");
    require(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

/* A seed that is no longer taken has stopped reaching what it was written for. */
static void try_seeds(const struct target *target, const struct seeds *seeds)
{
    for (const struct seed *seed = seeds->list; seed < seeds->list + seeds->count; seed++) {
        bool is_good = !strstr(strrchr(seed->path, '/'), "/refused-");
        if (try(target, seed->bytes) != is_good)
            errx(1, "%s was %s", seed->path, is_good ? "refused" : "taken");
    }
}

static unsigned try_mutants(const struct target *target, const struct seeds *seeds, unsigned count)
{
    static char text[ROOM];
    unsigned taken = 0;
    /* Not before the seeds: libuv opens some for good. */
    unsigned descriptors = count_descriptors();
    patience_ms = PATIENCE_FOR_MUTANTS_MS;
    for (unsigned i = 0; i < count; i++) {
        struct span seed = seeds->list[i % seeds->count].bytes;
        require(seed.size <= ROOM);
        memcpy(text, seed.at, seed.size);
        taken += try(target, (struct span){text, mutate(text, seed.size, ROOM, seeds, i)});
    }
    require(count_descriptors() == descriptors);
    return taken;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (const struct target *target = targets; target->name; target++)
            puts(target->name);
        return 0;
    }
    if (argc < 2 || *argv[1] == '-')
        errx(2, "%s", usage);
    const struct target *target = target_named(argv[1]);
    bool has_mutants = argc == 4 && strcmp(argv[2], "--mutants") == 0;
    if (argc == 2 || has_mutants) {
        unsigned mutants = has_mutants ? (unsigned)strtoul(argv[3], NULL, 10) : 0;
        struct seeds seeds = seeds_read(target);
        try_seeds(target, &seeds);
        printf("%s: %zu seeds; %u mutants, of which %u were taken\n", target->name, seeds.count, mutants,
               try_mutants(target, &seeds, mutants));
        seeds_free(&seeds);
        return 0;
    }
    for (int i = 2; i < argc; i++) {
        struct span input = file_get(argv[i]);
        printf("%s: %s\n", argv[i], try(target, input) ? "taken" : "refused");
        free((char *)input.at);
    }
    return 0;
}
