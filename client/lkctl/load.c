#include "client/lkctl/commands.h"
#include "client/lkctl/upload.h"

static enum exit_status check_kept(const struct session *session, lk_status status, const char *name)
{
    if (status == LK_ERR_EXISTS)
        return FAIL_WITH(EXIT_REFUSED, "the name \"%s\" is taken: free it first with `lkctl drop %s`", name,
                         name);
    return session_check(session, status, NULL);
}

static enum exit_status load_matrix(struct session *session, const char *name, const char *source,
                                    json_t **shape)
{
    lk_matrix *matrix = NULL;
    enum exit_status status = upload_matrix(session, source, &matrix);
    if (status)
        return status;
    *shape = matrix_shape(matrix);
    return check_kept(session, lk_matrix_keep(matrix, name), name);
}

static enum exit_status load_array(struct session *session, const char *name, const char *source,
                                   json_t **shape)
{
    struct vector vector = {.precision = session->options.precision, .length = ANY_LENGTH};
    enum exit_status status = upload_vector(session, source, &vector);
    if (status)
        return status;
    *shape = json_pack("{sI}", "length", (json_int_t)vector.length);
    return check_kept(session, lk_buffer_keep(vector.buffer, name), name);
}

enum exit_status command_load(struct session *session)
{
    const struct options *options = &session->options;
    const char *name = object_name(session->operands[0]), *source = session->operands[1];
    if (is_loaded(source))
        return FAIL_WITH(EXIT_USAGE, "%s is loaded already: give a file, - or a generator", source);
    bool array =
        options->given & OPTION(AS) ? options->as == OBJECT_ARRAY : source_content(source) == CONTENT_ARRAY;
    json_t *shape = NULL;
    enum exit_status status = (array ? load_array : load_matrix)(session, name, source, &shape);
    if (status) {
        json_decref(shape);
        return status;
    }
    json_t *loaded = json_pack("{ss ss ss}", "loaded", name, "as", array ? "array" : "matrix", "precision",
                               precision_name(options->precision));
    json_object_update_new(loaded, shape);
    return report(loaded, options->json, report_fields);
}
