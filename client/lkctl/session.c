#include "client/lkctl/session.h"

#include <stdatomic.h>
#include <string.h>

lk_status session_connect(struct session *session)
{
    const struct options *options = &session->options;
    return options->given[OPTION_GPU] ? lk_connect_gpu((unsigned)options->gpu, &session->client)
                                      : lk_connect(options->socket, &session->client);
}

enum exit_status session_check(const struct session *session, lk_status status, const char *subject)
{
    if (status == LK_OK)
        return EXIT_DONE;
    bool gone = status == LK_ERR_NO_DAEMON || status == LK_ERR_DISCONNECTED;
    enum exit_status failure = gone ? EXIT_NO_DAEMON : EXIT_REFUSED, earlier = EXIT_DONE;
    static _Atomic enum exit_status said;
    if ((gone || lk_is_restart(status)) && !atomic_compare_exchange_strong(&said, &earlier, failure))
        return earlier;
    return FAIL_WITH(failure, "%s%s%s", subject ? subject : "", subject ? ": " : "",
                     lk_last_error(session->client));
}

/* liblk bounds the depth of an answer, and so of this recursion. */
json_t *session_json(const lk_info *info)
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
            json_array_append_new(json, session_json(lk_info_at(info, i)));
        return json;
    case LK_INFO_MAP:
        json = json_object();
        for (size_t i = 0; i < lk_info_count(info); i++)
            json_object_set_new(json, lk_info_key(info, i), session_json(lk_info_at(info, i)));
        return json;
    default:
        return json_null();
    }
}

lk_status session_ask(const struct session *session, const char *topic, json_t **answer)
{
    const lk_info *info = NULL;
    lk_status status = lk_query(session->client, topic, &info);
    if (status != LK_OK)
        return status;
    json_t *json = session_json(info);
    *answer = json_is_array(json) ? json_pack("{so}", topic, json) : json;
    return LK_OK;
}

enum exit_status session_query(const struct session *session, const char *topic, json_t **answer)
{
    return session_check(session, session_ask(session, topic, answer), NULL);
}

enum exit_status session_show(const struct session *session, const char *topic, void (*for_people)(json_t *))
{
    json_t *answer = NULL;
    enum exit_status status = session_query(session, topic, &answer);
    return status ? status : report(answer, session->options.json, for_people);
}

json_t *item_named(json_t *answer, const char *list, const char *name)
{
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(answer, list), i, item) {
        const char *its_name = json_string_value(json_object_get(item, "name"));
        if (its_name && strcmp(its_name, name) == 0)
            return item;
    }
    return NULL;
}

json_t *partition_in(json_t *answer, const char *name)
{
    return item_named(answer, "partitions", name);
}

enum exit_status session_take_id(struct session *session)
{
    if (value_parse(&id_type, session->operands[0], &session->id))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "ID is %s, not \"%s\"", id_type.expected, session->operands[0]);
}

lk_policy session_errand_policy(const struct session *session)
{
    const struct options *options = &session->options;
    lk_policy policy = lk_with_priority(lk_policy_default(), (int)options->priority);
    return options->partition ? lk_on_partition(policy, options->partition) : policy;
}

lk_policy session_policy(const struct session *session)
{
    const struct options *options = &session->options;
    lk_policy policy = lk_with_deadline_us(session_errand_policy(session), options->deadline_us);
    policy = lk_with_time_limit_us(policy, options->time_limit_us);
    return options->given[OPTION_REFUSE_LATE] ? lk_refusing_late(policy) : policy;
}

bool session_fall_back(const struct session *session, lk_status outcome, lk_policy *policy)
{
    if (outcome != LK_ERR_NOT_FOUND || !session->had_partition || strcmp(policy->partition, "shared") == 0)
        return false;
    lk_policy usual = lk_policy_default();
    *policy =
        lk_on_partition(*policy, strcmp(policy->partition, usual.partition) ? usual.partition : "shared");
    return true;
}

enum exit_status session_run_errand(const struct session *session, lk_step step)
{
    lk_policy policy = session_errand_policy(session);
    lk_plan *plan = NULL;
    lk_status outcome;
    do {
        lk_plan_free(plan);
        outcome = lk_plan_create(session->client, policy, &step, 1, &plan);
        if (outcome == LK_OK)
            outcome = lk_run(plan, NULL);
    } while (session_fall_back(session, outcome, &policy));
    enum exit_status status = session_check(session, outcome, NULL);
    lk_plan_free(plan);
    return status;
}
