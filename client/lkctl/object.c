#include "client/lkctl/object.h"

#include <string.h>

/* liblk names its functions for each type of object alike. */
#define ADAPT(type)                                                                                          \
    static lk_status open_##type(lk_client *client, const char *name, union object *object)                  \
    {                                                                                                        \
        return lk_##type##_open(client, name, &object->type);                                                \
    }                                                                                                        \
    static lk_status detached_##type(lk_client *client, uint64_t id, const char *name, union object *object) \
    {                                                                                                        \
        return lk_detached_##type(client, id, name, &object->type);                                          \
    }                                                                                                        \
    static lk_arg argument_##type(const char *name, union object object)                                     \
    {                                                                                                        \
        return lk_arg_##type(name, object.type);                                                             \
    }                                                                                                        \
    static lk_status keep_##type(union object object, const char *name)                                      \
    {                                                                                                        \
        return lk_##type##_keep(object.type, name);                                                          \
    }

ADAPT(buffer)
ADAPT(matrix)
ADAPT(graph)
ADAPT(population)

static const struct type {
    const char *name, *noun; /* the daemon's word, and that of a message */
    lk_status (*open)(lk_client *client, const char *name, union object *object);
    lk_status (*open_detached)(lk_client *client, uint64_t id, const char *name, union object *object);
    lk_arg (*argument)(const char *name, union object object);
    lk_status (*keep)(union object object, const char *name);
} types[] = {
    [CONTENT_MATRIX] = {"matrix", "a matrix", open_matrix, detached_matrix, argument_matrix, keep_matrix},
    [CONTENT_GRAPH] = {"graph", "a graph", open_graph, detached_graph, argument_graph, keep_graph},
    [CONTENT_ARRAY] = {"buffer", "an array", open_buffer, detached_buffer, argument_buffer, keep_buffer},
    [CONTENT_POPULATION] = {"population", "a population", open_population, detached_population,
                            argument_population, keep_population},
};

bool is_loaded(const char *source)
{
    return *source == '@';
}

const char *source_name(const char *source)
{
    return strcmp(source, "-") == 0 ? "standard input" : source;
}

const char *object_name(const char *word)
{
    return word + is_loaded(word);
}

/* *noun says what has the name, and is NULL if nothing has. */
static enum exit_status look_up(const struct session *session, const char *name, const char **noun)
{
    const lk_info *objects = NULL;
    enum exit_status status = session_check(session, lk_query(session->client, "objects", &objects), NULL);
    *noun = NULL;
    for (size_t i = 0; i < lk_info_count(objects); i++) {
        const lk_info *object = lk_info_at(objects, i), *its_name = lk_info_get(object, "name");
        if (!its_name || strcmp(lk_info_text(its_name), name) != 0)
            continue;
        *noun = "of another type";
        for (const struct type *type = types; type < types + sizeof types / sizeof *types; type++)
            if (strcmp(lk_info_text(lk_info_get(object, "type")), type->name) == 0)
                *noun = type->noun;
    }
    return status;
}

enum exit_status object_open_loaded(const struct session *session, enum content content, const char *source,
                                    union object *object)
{
    lk_status outcome = types[content].open(session->client, object_name(source), object);
    if (outcome != LK_ERR_ARGUMENT)
        return session_check(session, outcome, NULL);
    const char *noun = NULL;
    enum exit_status status = look_up(session, object_name(source), &noun);
    if (status || !noun)
        return status ? status : session_check(session, outcome, NULL);
    return FAIL_WITH(EXIT_USAGE, "%s is %s, but %s is needed: make one with `lkctl load NAME FILE --as %s`",
                     source, noun, types[content].noun, content_names[content]);
}

enum exit_status object_open_detached(const struct session *session, enum content content, const char *name,
                                      union object *object)
{
    lk_status outcome = types[content].open_detached(session->client, (uint64_t)session->id, name, object);
    return session_check(session, outcome, NULL);
}

lk_arg object_argument(enum content content, const char *name, union object object)
{
    return types[content].argument(name, object);
}

static enum exit_status refuse_name(const char *name)
{
    return FAIL_WITH(EXIT_REFUSED, "the name \"%s\" is taken: free it first with `lkctl drop %s`", name,
                     name);
}

enum exit_status object_check_name(const struct session *session, const char *name)
{
    const char *noun = NULL;
    enum exit_status status = look_up(session, name, &noun);
    return noun ? refuse_name(name) : status;
}

enum exit_status object_give_name(const struct session *session, enum content content, union object object,
                                  const char *name)
{
    lk_status outcome = types[content].keep(object, name);
    return outcome == LK_ERR_EXISTS ? refuse_name(name) : session_check(session, outcome, NULL);
}
