# pip installs the package, and make only distributes it.
EXTRA_DIST += pyproject.toml client/python/pyproject.toml client/python/lkd/py.typed \
	$(wildcard $(srcdir)/client/python/lkd/*.py $(srcdir)/client/python/bench/*.py) client/python/bench/from_c.c
