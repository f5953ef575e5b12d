"""A constant that is one number is in capitals, and any other is in lower case. A type has one meaning."""
import collections
import re
import unittest

from harness import SOURCE, main

CONSTANT = re.compile(r"^\s*(?:static const ([\w *]+?)|\}) ?(\w+)((?:\[[^]]*\])*) =", re.MULTILINE)
SHARED_TYPE = re.compile(r"(?:struct|enum|union) ((?:gr|cli)_\w+) \{")
NUMBER = re.compile(r"float|double|int|unsigned|long|size_t|u?int\d+_t")


def constants():
    for folder in ("lib", "formats", "cli", "samples", "tests"):
        for path in sorted((SOURCE / folder).rglob("*.[ch]")):
            for kind, name, dimensions in CONSTANT.findall(path.read_text()):
                yield path, name, bool(NUMBER.fullmatch(kind)) and not dimensions


class Names(unittest.TestCase):
    def test_only_numbers_are_in_capitals(self):
        found = list(constants())
        self.assertGreater(len(found), 500)
        for path, name, is_number in found:
            self.assertEqual(name, name.upper() if is_number else name.lower(), path)

    def test_no_two_shared_types_have_one_name(self):
        files = [path for folder in ("lib", "formats", "cli") for path in (SOURCE / folder).rglob("*.[ch]")]
        counts = collections.Counter(name for path in files for name in SHARED_TYPE.findall(path.read_text()))
        self.assertGreater(len(counts), 300)
        self.assertEqual([name for name, count in counts.items() if count > 1], [])


if __name__ == "__main__":
    main()
