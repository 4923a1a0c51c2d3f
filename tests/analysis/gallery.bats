# Those of the gallery's programs whose faults show on any host. `make bench-gallery` runs them all, and also asks
# for the order of the findings, their absence once the fault is fixed, and the time saved.

load ../support/common

setup() {
    needs gallery-program python3
}

@test "the report names the cause, the object and the line, over shared memory" {
    "$BATS_TEST_DIRNAME/gallery/check" --present --transports shared -- callback serial_end slow_task counter packed
}

@test "the manual's Cholesky is right both ways, and its status word makes one chain" {
    for variant in slow fixed; do
        laneway-run --clients 2 --cpu-lanes 1 --cuda-lanes 0 --trace "$variant" -- cholesky 6 24 "$variant"
    done
    laneway-trace export slow --format csv | python3 -c '
import csv, sys
tasks = [row for row in csv.DictReader(sys.stdin) if row["record"] == "task" and row["id"] != "1"]
assert len(tasks) == 55 and all(str(int(task["id"]) - 1) in task["predecessors"].split() for task in tasks)'
}

@test "the report names them over TCP" {
    "$BATS_TEST_DIRNAME/gallery/check" --present --transports tcp -- held hang slow_block pinned unneeded
}
