EXTRA_DIST += tests/client/python/run $(wildcard $(srcdir)/tests/client/python/*.py)
