# The fuzzer needs clang: tests/fuzz/run builds it.
EXTRA_PROGRAMS = fuzzer
fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/fixtures.c tests/fuzz/fixtures.h tests/fuzz/machine_code.h
if BINARY_ANALYSIS
fuzzer_SOURCES += tests/fuzz/machine_code.c
endif
nodist_fuzzer_SOURCES = embedded.c
fuzzer_LDFLAGS = -fsanitize=fuzzer
