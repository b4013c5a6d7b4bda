noinst_PROGRAMS += control_loop every_kind fluid
control_loop_SOURCES = client/examples/control_loop.c
control_loop_LDADD = liblk.la
every_kind_SOURCES = client/examples/every_kind.c
every_kind_LDADD = liblk.la
fluid_SOURCES = client/examples/fluid.c
fluid_LDADD = liblk.la -lm
