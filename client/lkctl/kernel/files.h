/* Which of a kernel's written buffers go to which files. The job's result lists them under "outputs". */
#ifndef LKCTL_KERNEL_FILES_H
#define LKCTL_KERNEL_FILES_H

#include "client/lkctl/job.h"

enum exit_status kernel_files_check(const struct session *session, const struct job *job);

/* A file that fails does not keep the others from being written. */
enum exit_status kernel_files_write(const struct session *session, const struct job *job);

#endif
