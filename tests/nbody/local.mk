nbody_sample_sources = tests/nbody/sample.c tests/nbody/sample.h
if HAVE_CUDA
nbody_sample_sources += tests/nbody/gpu.cu
else
nbody_sample_sources += tests/nbody/no_gpu.c
endif

unit_tests += tests/nbody/force_test
tests_nbody_force_test_SOURCES = tests/nbody/force_test.c $(nbody_sample_sources)
tests_nbody_force_test_LDADD = $(nbody_libs) $(CMOCKA_LIBS)

check_PROGRAMS += tests/nbody/kernel_bench
tests_nbody_kernel_bench_SOURCES = tests/nbody/kernel_bench.c $(nbody_sample_sources)
tests_nbody_kernel_bench_LDADD = $(nbody_libs) -ldl

EXTRA_DIST += tests/nbody/plain.c tests/nbody/plain_template.h

unit_tests += tests/nbody/files_test
tests_nbody_files_test_LDADD = $(nbody_libs) $(CMOCKA_LIBS)

unit_tests += tests/nbody/plan_test
tests_nbody_plan_test_CPPFLAGS = $(nbody_cppflags)
tests_nbody_plan_test_LDADD = $(nbody_libs) $(CMOCKA_LIBS)

EXTRA_DIST += tests/nbody/gpu.bats tests/nbody/helpers.bash tests/nbody/packages tests/nbody/physics.bats \
	tests/nbody/usage.bats
