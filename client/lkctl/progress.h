/* A progress bar on standard error while a file is read. */
#ifndef LKCTL_PROGRESS_H
#define LKCTL_PROGRESS_H

/* Does nothing unless standard error is a terminal. The bar is gone before anything else is printed. */
void progress_enable(void);

#endif
