bin_PROGRAMS += laneway-run
laneway_run_SOURCES = \
	runtime/discovery/settings.c runtime/discovery/settings.h \
	runtime/launcher/dashboard.c runtime/launcher/dashboard.h \
	runtime/launcher/job.c runtime/launcher/job.h \
	runtime/launcher/main.c \
	runtime/launcher/process.c runtime/launcher/process.h \
	runtime/launcher/relay.c runtime/launcher/relay.h \
	runtime/launcher/survey.c runtime/launcher/survey.h \
	runtime/launcher/words.c runtime/launcher/words.h
laneway_run_LDADD = tracing/libtrace.la

dist_man_MANS += doc/man/laneway-run.1
EXTRA_DIST += doc/cluster.md doc/examples/nbody.sbatch \
	tests/launcher/dashboard.bats tests/launcher/hosts.bats tests/launcher/local.bats
