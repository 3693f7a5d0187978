# SPDX-License-Identifier: LGPL-2.1-or-later
"""run.py PACKAGES {cpu | gpu}: the tests of the Python package in the folder PACKAGES, as TAP."""

import sys
import unittest
from importlib.util import find_spec

MODULES = {"cpu": ["floats", "calls", "video"], "gpu": ["devices"]}


def cases(suite):
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def main(packages, target):
    if not find_spec("numpy"):
        print("1..0 # SKIP NumPy is not installed")
        return 0
    sys.dont_write_bytecode = True
    sys.path.insert(1, packages)
    tests = list(cases(unittest.defaultTestLoader.loadTestsFromNames(MODULES[target])))
    failed = 0
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped else ""
        verdict = "ok" if result.wasSuccessful() else "not ok"
        print(f"{verdict} {number} - {test.id()}{skip}", flush=True)
        for case, trace in (result.errors + result.failures)[:3]:
            print(*(f"# {line}" for line in [case, *trace.splitlines()]), sep="\n")
        failed += not result.wasSuccessful()
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
