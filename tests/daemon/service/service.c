#include "tests/daemon/service/service.h"

#include <grp.h>
#include <stdlib.h>
#include <sys/stat.h>

pid_t service_start(const char *configuration)
{
    file_write_text("lkd.conf", configuration);
    return daemon_start("--sms 4 --config lkd.conf");
}

pid_t service_start_shared(const char *configuration)
{
    /* They reach the socket from here, since the folders above are private. */
    ck_assert_int_eq(chmod(".", 0711), 0);
    file_write_text("lkd.conf", configuration);
    return daemon_start("--sms 4 --config lkd.conf --socket-group 62000");
}

lk_status service_reload(lk_client *admin, const char *configuration)
{
    file_write_text("lkd.conf", configuration);
    return lk_reload(admin);
}

lk_status connect_as(uid_t user, lk_client **client)
{
    size_t groups = user == STRANGER ? 0 : user == BOB ? 2 : 1;
    ck_assert(setgroups(groups, (gid_t[]){MEMBERS, ROBOTS}) == 0 && setegid(user) == 0 && seteuid(user) == 0);
    lk_status status = lk_connect("test.sock", client);
    ck_assert(seteuid(0) == 0 && setegid(0) == 0 && setgroups(0, NULL) == 0);
    return status;
}

lk_client *client_of(uid_t user)
{
    lk_client *client = NULL;
    assert_ok(NULL, connect_as(user, &client));
    return client;
}

int log_count(const char *words)
{
    char *log = file_read("lkd.log", NULL), *rest = log;
    int count = 0;
    for (const char *line; (line = strsep(&rest, "\n"));)
        count += strstr(line, words) != NULL;
    free(log);
    return count;
}

const lk_info *partition_called(lk_client *client, const char *name)
{
    return info_named(answer_to(client, "partitions"), name);
}

int64_t used_by(lk_client *client, const char *quota)
{
    return integer_at(lk_info_get(lk_info_at(answer_to(client, "quotas"), 0), "used"), quota);
}
