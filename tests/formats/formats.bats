# What a release has written, every later one reads. The folder of each release holds its files, which are
# never written again: a synthetic run's archive, the journal and status file of that run when killed, the CSV
# of both, and an N-body snapshot with the one that it led to. A release that changes a format adds a folder.
load ../support/common
load ../analysis/checks

RELEASES=("$BATS_TEST_DIRNAME"/[0-9]*)

# A later release may add columns.
has_rows() {
    laneway-trace export "$1" --format csv | cut -d, -f"1-$(head -1 "$2" | tr , '\n' | wc -l)" | diff "$2" -
}

@test "every release's archive is read" {
    for release in "${RELEASES[@]}"; do
        laneway-trace check "$release/finished"
        has_rows "$release/finished" "$release/finished.csv"
        report_holds "$release/finished" '.complete and .tasks == 16 and (.lane_time_s.compute | near(6.4))
            and .bytes.client_to_client == 48000'
    done
}

@test "every release's journal and status file are read and recovered" {
    for release in "${RELEASES[@]}"; do
        run=${release##*/}
        cp -r --no-preserve=mode "$release/killed" "$run"
        # The journal ends at 1.25 s, so only the status file knows the later time.
        laneway-top --once --json --patience 0.5 "$run" | holds '.state == "died" and .tasks == 12 and .elapsed_s > 1.3'
        has_rows "$run" "$release/killed.csv"
        laneway-trace recover "$run"
        has_rows "$run" "$release/killed.csv"
    done
}

@test "every release's snapshot is resumed" {
    needs laneway-nbody
    load ../nbody/helpers
    for release in "${RELEASES[@]}"; do
        laneway-nbody --resume "$release/snapshot" --output resumed
        agree resumed "$release/snapshot-resumed" 1e-13
    done
}

@test "the recorded runs are read" {
    for run in "$SOURCE_DIR"/traces/*/; do
        laneway-trace check "$run"
        report_holds "$run" '.complete and .tasks > 0'
    done
}

@test "every tool refuses a later release's journal or archive by its number" {
    cp -r --no-preserve=mode "${RELEASES[0]}/killed" journal
    printf '\x63' | dd of=journal/laneway.journal bs=1 seek=8 conv=notrunc status=none
    cp -r --no-preserve=mode "${RELEASES[0]}/finished" archive
    LC_ALL=C sed -i 's/\(LANEWAY::FORMAT\x00\)1/\19/' archive/traces.otf2
    for format in journal archive; do
        for tool in 'laneway-trace report' 'laneway-trace whatif' 'laneway-trace export --format csv' 'laneway-top --once'; do
            # shellcheck disable=SC2086
            run -1 $tool "$format"
            said "has $format format 9"
        done
    done
    run -1 laneway-trace recover journal
    [[ -e journal/laneway.journal ]]
}
