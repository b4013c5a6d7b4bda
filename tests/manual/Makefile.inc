lktest_SOURCES += tests/manual/examples.c tests/manual/links.c tests/manual/page.c tests/manual/page.h \
	tests/manual/pkg_config.c tests/manual/pkg_config.h tests/manual/tutorial.c
EXTRA_DIST += CONTRIBUTING.md tests/manual/bin tests/manual/frames tests/manual/inputs
