#include "client/lkctl/ga/files.h"

#include <string.h>

#include "client/formats/error.h"
#include "client/formats/format.h"
#include "client/formats/output.h"
#include "client/formats/tsp.h"

struct file {
    const char *role, *path;
    bool (*check)(const char *path, struct format_error *error); /* NULL for an input */
};

static bool check_genome(const char *path, struct format_error *error)
{
    if (tour_is_picture(path) || path_ends_in(path, ".tour"))
        return FAIL(error, path, "this problem has no tour: end the name in .npy, .mtx, .csv or .txt");
    return array_check_path(path, error);
}

static bool check_history(const char *path, struct format_error *error)
{
    static const char *const other_formats[] = {".npy", ".npz", ".mtx", ".gz", ".png", ".json"};
    for (size_t i = 0; i < sizeof other_formats / sizeof *other_formats; i++)
        if (path_ends_in(path, other_formats[i]))
            return FAIL(error, path, "the history is CSV: end the name in .csv");
    return output_check(path, error);
}

static enum exit_status check_apart(const struct file *output, const struct file *other)
{
    if (!other->path || !output_is_same(output->path, other->path))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "%s would overwrite %s, which is also %s: give each its own file",
                     output->role, output->path, other->role);
}

static enum exit_status check_writable(const struct file *output)
{
    struct format_error error;
    if (strcmp(output->path, "-") == 0)
        return FAIL_WITH(EXIT_USAGE, "standard output is for the report: give %s a file", output->role);
    return output->check(output->path, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status files_check(const struct options *options, bool of_tours, const char *problem)
{
    enum { OUTPUT, CHECKPOINT, HISTORY, OUTPUTS, START = OUTPUTS, RESUME, PROBLEM, FILES };
    const struct file files[FILES] = {
        [OUTPUT] = {"-o", options->output, of_tours ? tour_check_path : check_genome},
        [CHECKPOINT] = {"--checkpoint", options->checkpoint, output_check},
        [HISTORY] = {"--history", options->history, check_history},
        [START] = {"--start", options->start, NULL},
        [RESUME] = {"--resume", options->resume, NULL},
        [PROBLEM] = {"the TSPFILE", problem, NULL},
    };
    enum exit_status status = EXIT_DONE;
    for (int i = 0; !status && i < OUTPUTS; i++) {
        if (!files[i].path)
            continue;
        status = check_writable(&files[i]);
        for (int other = i + 1; !status && other < FILES; other++) {
            bool renews = (i == OUTPUT && other == START) || (i == CHECKPOINT && other == RESUME);
            status = renews ? EXIT_DONE : check_apart(&files[i], &files[other]);
        }
    }
    return status;
}
