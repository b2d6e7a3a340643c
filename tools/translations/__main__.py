"""Run from the repository's root.

python -m tools.translations update    add new text to the catalogues, and drop what is gone
python -m tools.translations check     fail on text that is unmarked, untranslated or mistranslated
"""

import argparse
import sys

from cluckwork.core.translation import CATALOGUES, LANGUAGES, SOURCE_LANGUAGE
from tools.translations import catalogues, extraction, unmarked


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["update", "check"])
    parser.add_argument("only", nargs="?", default="", help="report on paths that hold this text")
    arguments = parser.parse_args()
    texts, faults = extraction.extract()
    for path in extraction.templates():
        faults += [
            f"{extraction.name_of(path)}: unmarked: {text}"
            for text in unmarked.texts_in(path.read_text("utf-8"))
        ]
    for language in LANGUAGES.keys() - {SOURCE_LANGUAGE}:
        if arguments.action == "update":
            catalogues.update(CATALOGUES / language, texts)
        else:
            faults += catalogues.faults(CATALOGUES / language, texts)
    faults = [fault for fault in faults if arguments.only in fault.partition(":")[0]]
    print("\n".join([*faults, f"{len(texts)} texts, {len(faults)} faults"]))
    return 1 if faults else 0


sys.exit(main())
