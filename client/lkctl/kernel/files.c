#include "client/lkctl/kernel/files.h"

#include <ctype.h>
#include <string.h>

#include "client/formats/output.h"
#include "client/lkctl/elements.h"
#include "client/lkctl/grid.h"

static enum exit_status refuse(const struct job *job, const char *word)
{
    json_t *outputs = json_object_get(job->result, "outputs"), *output = NULL;
    const char *kernel = string_of(job->result, "kernel");
    if (json_array_size(outputs) == 0)
        return FAIL_WITH(EXIT_USAGE, "%s writes no buffer: leave out -o", kernel);
    char choices[768] = "";
    size_t i = 0;
    json_array_foreach (outputs, i, output)
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "%s-o %s=FILE", i ? ", " : "",
                 string_of(output, "name"));
    return FAIL_WITH(EXIT_USAGE, "-o %.80s names no buffer that %s writes: give %s", word, kernel, choices);
}

/* The length of NAME in NAME=FILE, or 0 for a bare FILE. */
static size_t name_length(const char *word)
{
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    return word[length] == '=' ? length : 0;
}

/* The number of outputs if the word is for none. */
static size_t output_for(json_t *outputs, const char *word)
{
    size_t count = json_array_size(outputs), length = name_length(word);
    for (size_t i = 0; i < count; i++) {
        const char *name = string_of(json_array_get(outputs, i), "name");
        if (length ? strncmp(name, word, length) == 0 && !name[length] : count == 1)
            return i;
    }
    return count;
}

/* Gives each output its path, or leaves it NULL. */
static enum exit_status assign(const struct session *session, const struct job *job,
                               const char *paths[MAX_OUTPUTS])
{
    const struct text_list *words = &session->options.outputs;
    json_t *outputs = json_object_get(job->result, "outputs");
    for (int k = 0; k < words->count; k++) {
        const char *word = words->texts[k], *path = name_length(word) ? word + name_length(word) + 1 : word;
        size_t index = output_for(outputs, word);
        if (index == json_array_size(outputs) || index >= MAX_OUTPUTS || !*path)
            return refuse(job, word);
        if (paths[index])
            return FAIL_WITH(EXIT_USAGE, "-o gives %s two files: leave one out",
                             string_of(json_array_get(outputs, index), "name"));
        for (size_t i = 0; i < MAX_OUTPUTS; i++)
            if (paths[i] && output_is_same(paths[i], path))
                return FAIL_WITH(EXIT_USAGE, "%s would get two buffers: give each a file of its own", path);
        paths[index] = path;
    }
    return EXIT_DONE;
}

enum exit_status kernel_files_check(const struct session *session, const struct job *job)
{
    const char *paths[MAX_OUTPUTS] = {0};
    struct format_error error;
    enum exit_status status = assign(session, job, paths);
    for (size_t i = 0; !status && i < MAX_OUTPUTS; i++)
        if (paths[i] && !grid_check_path(paths[i], &error))
            status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    return status;
}

enum exit_status kernel_files_write(const struct session *session, const struct job *job)
{
    const char *paths[MAX_OUTPUTS] = {0};
    enum exit_status status = assign(session, job, paths);
    for (size_t i = 0; i < MAX_OUTPUTS; i++) {
        json_t *output = json_array_get(json_object_get(job->result, "outputs"), i);
        struct shape shape = grid_shape_from(json_object_get(output, "shape"));
        enum exit_status saved =
            paths[i] ? elements_save(session, job->outputs[i].buffer, &shape, paths[i]) : EXIT_DONE;
        status = status ? status : saved;
    }
    return status;
}
