"""The manual's examples, for tests that run them as they are written."""
import re
import shutil

from harness import SOURCE


def examples(page, language="sh"):
    """The fenced blocks of that language in a page. A man page's have none."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", (SOURCE / page).read_text(), re.M | re.S)
    return [text for name, text in blocks if name == language]


def example(page, words, language="sh"):
    """The one block that holds these words."""
    found, = (text for text in examples(page, language) if words in text)
    return found


def fresh_checkout(folder):
    """A copy of the project, with nothing built."""
    def built(parent, names):
        return [name for name in names if parent == str(SOURCE) and name.startswith(("build", "."))]
    return shutil.copytree(SOURCE, folder, ignore=built)
