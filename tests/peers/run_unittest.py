"""Run one unittest file, printing an "ok" or "not ok" line a case. A skip is a failure."""

import sys
import unittest
from pathlib import Path


class Lines(unittest.TestResult):
    def addSuccess(self, test):
        print(f"ok - {test}")


def main():
    path = Path(sys.argv[1]).resolve()
    result = Lines()
    unittest.defaultTestLoader.discover(str(path.parent), path.name).run(result)
    for test, detail in result.failures + result.errors + result.skipped:
        print(f"not ok - {test}\n{detail}")


if __name__ == "__main__":
    main()
