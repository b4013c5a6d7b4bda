man_MANS = docs/man/lkctl.1 docs/man/liblk.3 docs/man/lkd.conf.5 docs/man/lkd.8
EXTRA_DIST += $(man_MANS:=.in)
CLEANFILES += $(man_MANS)

# A path may be longer than a line, and \: lets troff break it after a slash.
$(man_MANS): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	sed -e 's|[@]docdir@|$(subst /,/\\:,$(docdir))|g' -e 's|[@]sysconfdir@|$(subst /,/\\:,$(sysconfdir))|g' $< | \
		$(FILL_IN) >$@
