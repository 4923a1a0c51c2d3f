synthetic_sources = tests/analysis/synthetic.c tests/analysis/synthetic.h

check_PROGRAMS += tests/analysis/synthesize
tests_analysis_synthesize_SOURCES = tests/analysis/synthesize.c $(synthetic_sources)
tests_analysis_synthesize_LDADD = tracing/libtrace.la

unit_tests += tests/analysis/accounting-test
tests_analysis_accounting_test_SOURCES = tests/analysis/accounting-test.c $(synthetic_sources)
tests_analysis_accounting_test_LDADD = tracing/analysis/libanalysis.la tracing/libtrace.la $(CMOCKA_LIBS)
