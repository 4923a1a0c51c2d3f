fixture_sources = tests/tui/fixture.c tests/tui/fixture.h $(synthetic_sources)

unit_tests += tests/tui/layout-test tests/tui/snapshot-test
tests_tui_layout_test_SOURCES = tests/tui/layout-test.c $(fixture_sources)
tests_tui_layout_test_LDADD = $(dashboard_libraries) $(CMOCKA_LIBS)
tests_tui_snapshot_test_SOURCES = tests/tui/snapshot-test.c $(fixture_sources)
tests_tui_snapshot_test_LDADD = $(dashboard_libraries) $(CMOCKA_LIBS)

EXTRA_DIST += tests/tui/picture.py
