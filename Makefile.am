ACLOCAL_AMFLAGS = -I m4

# Includes name their folder ("protocol/ring.h"), except the installed headers.
AM_CPPFLAGS = -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' -DSRCDIR='"$(srcdir)"' \
	-I$(srcdir) -I$(srcdir)/protocol -I$(srcdir)/client \
	$(CUDA_CPPFLAGS) $(UV_CFLAGS) $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS) $(FORMATS_CFLAGS) $(SERVICE_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fopenmp-simd $(MATH_CFLAGS) $(WARNINGS) $(SANITIZE)
AM_LDFLAGS = -pthread $(SANITIZE)

bin_PROGRAMS =
noinst_PROGRAMS =
noinst_LIBRARIES =
noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = debian dev scripts .ci .clang-format .clang-tidy .gitignore

# $(FILL_IN) FILE...: prints the files with the installed paths and the version in place.
FILL_IN = sed -e 's|[@]bindir@|$(bindir)|g' -e 's|[@]sysconfdir@|$(sysconfdir)|g' -e 's|[@]docdir@|$(docdir)|g' \
	-e 's|[@]VERSION@|$(VERSION)|g'

manualdir = $(docdir)/docs
exampledir = $(docdir)/examples
dist_doc_DATA = README.md
dist_manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.png)
dist_example_DATA = $(wildcard $(srcdir)/client/examples/*.c)

# Links into the source lead to the installed copy where there is one, and otherwise name the file.
install-data-hook:
	cd "$(DESTDIR)$(docdir)" && sed -i -E \
		-e 's#\]\((\.\./)?(client/examples|systemd)/([a-z_]+\.(c|conf))\)#](\1examples/\3)#g' \
		-e 's#\]\((\.\./)?(client|kernels/own)/(lk[a-z_]*\.h)\)#]($(includedir)/\3)#g' \
		-e 's#\[([^]]*)\]\((\.\./)?(CONTRIBUTING\.md|(client|tests)/[^)]*)\)#\1 (`\3` in the source)#g' \
		README.md docs/*.md

include protocol/Makefile.inc
include kernels/Makefile.inc
include daemon/Makefile.inc
include client/Makefile.inc
include client/examples/Makefile.inc
include client/formats/Makefile.inc
include client/lkctl/Makefile.inc
include client/python/Makefile.inc
if WITH_BENCH
include bench/Makefile.inc
endif
include docs/man/Makefile.inc
include scripts/Makefile.inc
include systemd/Makefile.inc
include systemd/slurm/Makefile.inc
include tests/Makefile.inc
include tests/install/Makefile.inc

# For ./dev and scripts/bundle.
.PHONY: test-programs list-programs
test-programs: $(check_PROGRAMS)
list-programs:
	@echo $(bin_PROGRAMS) $(noinst_PROGRAMS) $(check_PROGRAMS)

if !HAVE_CHECK
dist-hook:
	@echo "the tarball would lack the tests' files: install Check, and configure with lkbench" >&2; exit 1
endif
