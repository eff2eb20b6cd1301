"""under_wine.py FOLDER FILE: runs one module of tests, but for those that cannot pass there."""

import sys
import unittest

LINKS = "Wine shows a symbolic link as a plain file or folder"
LEFT_OUT = {
    "test_write_keeps_links_and_permissions": LINKS,
    "test_saving_keeps_links_and_permissions_and_is_all_or_nothing": LINKS,
    "test_folders_are_walked_in_order_and_a_missing_file_stops_nothing": LINKS,
    "test_a_file_over_the_limit_is_refused_unread": "Wine cannot start under its POSIX limits",
    "test_the_text_of_a_file_stays_text": "no file of Windows can have such a name",
}


def tests_of(suite):
    for test in suite:
        yield from tests_of(test) if isinstance(test, unittest.TestSuite) else [test]


kept = unittest.TestSuite()
for test in tests_of(unittest.defaultTestLoader.discover(*sys.argv[1:])):
    if reason := LEFT_OUT.get(name := test.id().rpartition(".")[2]):
        print(f"{name} is left out: {reason}", flush=True)
    else:
        kept.addTest(test)
result = unittest.TextTestRunner(verbosity=2).run(kept)
sys.exit(not (result.testsRun and result.wasSuccessful()))
