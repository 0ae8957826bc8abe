# What is installed beside the program.

dist_man_MANS = packaging/loopscope.1
dist_doc_DATA = LICENSE

completiondir = $(datadir)/bash-completion/completions
completion_DATA = packaging/loopscope

systemdunitdir = $(prefix)/lib/systemd/system
systemdunit_DATA = packaging/loopscope.service

EXTRA_DIST += packaging/loopscope.bash packaging/loopscope.service.in packaging/portable.sh packaging/portable-launcher.sh
CLEANFILES += $(completion_DATA) $(systemdunit_DATA)

packaging/loopscope: packaging/loopscope.bash
	$(AM_V_GEN)$(MKDIR_P) packaging && cat $< >$@

# Made each time, since `make install prefix=...` may name another place.
packaging/loopscope.service: packaging/loopscope.service.in FORCE
	@$(MKDIR_P) packaging && rm -f $@ && sed 's|[@]bindir@|$(bindir)|' $< >$@

# The program with its libraries, for machines where it cannot be built.
.PHONY: portable
portable: loopscope$(EXEEXT)
	$(AM_V_GEN)$(srcdir)/packaging/portable.sh $< $(distdir)-$$(uname -m).tar.gz
