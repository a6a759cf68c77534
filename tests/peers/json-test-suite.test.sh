#!/bin/sh
# Nicolas Seriot's JSONTestSuite, on each kernel. JSON_TEST_SUITE names a checkout of it.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

suite=${JSON_TEST_SUITE:-$ROOT/../shared/JSONTestSuite}/test_parsing

for kernel in $(kernels); do
    export ND_KERNEL="$kernel"

    begin "$kernel: every y_ file is accepted"
    run ndvalidate --document "$suite"/y_*
    expect_status 0
    expect_no_out

    begin "$kernel: every n_ file is refused"
    for file in "$suite"/n_*; do
        run ndvalidate --document "$file"
        expect_status 1
    done

    begin "$kernel: every i_ file gets a verdict"
    run ndvalidate --document "$suite"/i_*
    expect_status 1
done
