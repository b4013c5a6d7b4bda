#ifndef TESTS_PKG_CONFIG_H
#define TESTS_PKG_CONFIG_H

/* Nothing is installed, so this writes a ./pkg-config that answers for the liblk under test. */
void stand_in_for_pkg_config(void);

#endif
