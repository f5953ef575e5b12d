"""A constant that is one number is in capitals, and any other is in lower case."""
import re
import unittest

from harness import SOURCE, main

CONSTANT = re.compile(r"^\s*(?:static const ([\w *]+?)|\}) ?(\w+)((?:\[[^]]*\])*) =", re.MULTILINE)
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


if __name__ == "__main__":
    main()
