#include "tests/manual/pkg_config.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/client.h"

/* A program needs the sanitizer that liblk was built with. */
#if defined __SANITIZE_ADDRESS__
#define SANITIZER "-fsanitize=address"
#elif defined __SANITIZE_THREAD__
#define SANITIZER "-fsanitize=thread"
#else
#define SANITIZER ""
#endif

void stand_in_for_pkg_config(void)
{
    Dl_info library;
    char folder[PATH_MAX], script[2 * PATH_MAX];
    ck_assert(dladdr(dlsym(RTLD_NEXT, "lk_connect"), &library) && realpath(library.dli_fname, folder));
    *strrchr(folder, '/') = '\0';
    snprintf(script, sizeof script,
             "#!/bin/sh\n"
             "top=$LK_TEST_FILES/.. lib='%s'\n"
             "test \"$*\" = '--cflags --libs lk' &&\n"
             "echo " SANITIZER " -Wall -Wextra -Werror -I$top/include -I$top/client -I$top/protocol \\\n"
             "    -L$lib -Xlinker -rpath=$lib -llk\n",
             folder);
    file_write_text("pkg-config", script);
    ck_assert_int_eq(shell("chmod +x pkg-config").status, 0);
}
