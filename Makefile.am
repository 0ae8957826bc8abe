AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/server -I$(srcdir)/tests/unit $(DEPS_CFLAGS) $(BINARY_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers $(WERROR)
ARFLAGS = cr
LDADD = libloopscope.a $(DEPS_LIBS) $(BINARY_LIBS)

bin_PROGRAMS = loopscope
loopscope_SOURCES = server/main.c
nodist_loopscope_SOURCES = embedded.c

noinst_LIBRARIES = libloopscope.a
libloopscope_a_SOURCES =

check_PROGRAMS = unit-tests
unit_tests_SOURCES = tests/unit/main.c tests/unit/unit.h
nodist_unit_tests_SOURCES = embedded.c
TESTS = unit-tests
AM_TESTS_ENVIRONMENT = export G_TEST_SRCDIR=$(abs_srcdir)/tests;

# A folder that also exists in the build tree cannot be named here: its objects would be distributed too.
EXTRA_DIST = README.md bootstrap docs examples sql static \
             tests/run tests/bench tests/browser tests/fixtures tests/http tests/source \
             eslint.config.js package.json package-lock.json tsconfig.json
CLEANFILES = embedded.c embedded.xml

# The front end, the migrations, the example runs and the API's description are GResources under /loopscope/.
EMBEDDED := $(shell cd $(srcdir) && find static sql examples/runs docs/api/openapi.json -type f | LC_ALL=C sort)

embedded.xml: FORCE
	@{ echo '<gresources><gresource prefix="/loopscope">'; \
	   printf '<file>%s</file>\n' $(EMBEDDED); \
	   echo '</gresource></gresources>'; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

embedded.c: embedded.xml $(addprefix $(srcdir)/,$(EMBEDDED))
	$(AM_V_GEN)XMLLINT=true $(GLIB_COMPILE_RESOURCES) --generate-source --sourcedir=$(srcdir) --target=$@ embedded.xml

FORCE:

include sources.mk
include packaging/install.mk
include tests/bench/bench.mk
include tests/fuzz/fuzz.mk
