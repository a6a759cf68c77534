"""The benchmark does not take a failure for speed."""

from scratch import ScratchCase

BENCH = 'python3 "$ROOT/tests/bench/run.py" --size 0.2 --rounds 1 --cache cache --out .'
ROW = "'^ndstrip -e: logs'"


class Bench(ScratchCase):
    def race_a_fake(self, script):
        self.shell(f"mkdir bin && printf '#!/bin/sh\\n{script}\\n' >bin/ndstrip && chmod +x bin/*")
        done = self.attempt(f"{BENCH} --bin bin {ROW}")
        self.assertEqual(done.returncode, 1)
        self.assertIn("## Failed\n\n- ndstrip -e: logs", done.stdout)
        self.assertNotIn("| ndstrip -e |", done.stdout)
        return done.stderr

    def test_a_row_gets_a_ratio(self):
        self.shell(f'{BENCH} --bin "$BUILD/bin" {ROW}')
        self.assertRegex(self.shell("cat results.md"), r"ndstrip -e \| logs \| plain ndstrip \| \d")

    def test_a_command_that_fails_has_no_time(self):
        self.assertIn("exit status 3", self.race_a_fake("cat in.json; exit 3"))

    def test_a_command_that_skips_the_work_has_no_time(self):
        self.assertIn("the check on the output", self.race_a_fake("head -n 1 in.json"))
