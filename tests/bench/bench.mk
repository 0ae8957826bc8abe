# make bench [CASES="pages import"]: docs/performance.md has the method.
.PHONY: bench
bench: loopscope$(EXEEXT)
	LOOPSCOPE_BIN=$(abs_builddir)/loopscope$(EXEEXT) node $(srcdir)/tests/bench/main.js $(CASES)
