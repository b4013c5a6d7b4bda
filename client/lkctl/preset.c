#include "client/lkctl/preset.h"

#include "client/lkctl/vector.h"

static enum exit_status write_to(const struct session *session, const struct preset *preset,
                                 lk_buffer *buffer)
{
    return session_check(session, lk_buffer_write(buffer, 0, preset->elements, lk_buffer_size(buffer)), NULL);
}

enum exit_status preset_copy(const struct session *session, struct preset *preset)
{
    if (preset->copy)
        return EXIT_DONE;
    struct vector vector = {lk_buffer_element(preset->buffer), .length = lk_buffer_length(preset->buffer)};
    enum exit_status status = vector_create(session, &vector, &preset->copy);
    return status ? status : write_to(session, preset, preset->copy);
}

/* A copy within the device takes a small part of the time of another upload. */
enum exit_status preset_fill(const struct session *session, struct preset *preset, bool runs_again)
{
    enum exit_status status = write_to(session, preset, preset->buffer);
    if (status || !runs_again || lk_buffer_data(preset->buffer))
        return status;
    status = preset_copy(session, preset);
    if (status)
        return status;
    lk_status outcome = lk_plan_copy(session->client, session_errand_policy(session), preset->copy,
                                     preset->buffer, &preset->rewind);
    return session_check(session, outcome, NULL);
}

enum exit_status preset_rewind(const struct session *session, const struct preset *preset)
{
    return preset->rewind ? session_check(session, lk_run(preset->rewind, NULL), NULL)
                          : write_to(session, preset, preset->buffer);
}
