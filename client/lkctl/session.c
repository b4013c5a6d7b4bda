#include "client/lkctl/session.h"

enum exit_status session_check(const struct session *session, lk_status status, const char *subject)
{
    if (status == LK_OK)
        return EXIT_DONE;
    bool gone = status == LK_ERR_NO_DAEMON || status == LK_ERR_DISCONNECTED;
    return FAIL_WITH(gone ? EXIT_NO_DAEMON : EXIT_REFUSED, "%s%s%s", subject ? subject : "",
                     subject ? ": " : "", lk_last_error(session->client));
}

/* liblk bounds the depth of an answer, and so of this recursion. */
static json_t *json_of(const lk_info *info)
{
    json_t *json = NULL;
    switch (lk_info_type_of(info)) {
    case LK_INFO_BOOLEAN:
        return json_boolean(lk_info_integer(info));
    case LK_INFO_INTEGER:
        return json_integer(lk_info_integer(info));
    case LK_INFO_REAL:
        return report_number(lk_info_real(info));
    case LK_INFO_TEXT:
        return json_string(lk_info_text(info));
    case LK_INFO_LIST:
        json = json_array();
        for (size_t i = 0; i < lk_info_count(info); i++)
            json_array_append_new(json, json_of(lk_info_at(info, i)));
        return json;
    case LK_INFO_MAP:
        json = json_object();
        for (size_t i = 0; i < lk_info_count(info); i++)
            json_object_set_new(json, lk_info_key(info, i), json_of(lk_info_at(info, i)));
        return json;
    default:
        return json_null();
    }
}

enum exit_status session_show(const struct session *session, const char *topic, void (*for_people)(json_t *))
{
    const lk_info *info = NULL;
    enum exit_status status = session_check(session, lk_query(session->client, topic, &info), NULL);
    if (status)
        return status;
    json_t *answer = json_of(info);
    return report(json_is_array(answer) ? json_pack("{so}", topic, answer) : answer, session->options.json,
                  for_people);
}

lk_policy session_policy(const struct session *session)
{
    lk_policy policy = lk_with_deadline_us(lk_policy_default(), session->options.deadline_us);
    return session->options.partition ? lk_on_partition(policy, session->options.partition) : policy;
}
