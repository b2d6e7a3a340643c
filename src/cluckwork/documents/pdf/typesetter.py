"""The program that runs Typst. It imports nothing of Cluckwork, so that it starts quickly.

It reads pickled requests from its parent and answers each with (output, error). An alarm ends it
when it has been idle for a while, or when one document takes far too long.
"""

import pickle
import signal
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

IDLE_SECONDS = 120
LONGEST_SECONDS = 20

_FONT_PACKAGES = ("manimgx_fonts", "noto_cjk_sans_jp_regular")


def main() -> None:
    import typst

    # Only these, so that a document looks the same on every machine.
    folders = [str(files(package)) for package in _FONT_PACKAGES]
    fonts = typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=folders
    )
    while True:
        signal.alarm(IDLE_SECONDS)
        try:
            template, image, options = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        signal.alarm(LONGEST_SECONDS)
        source: Any = Path(__file__).with_name(template).read_bytes()
        answer: tuple[Any, str | None]
        with TemporaryDirectory() as root:  # All that a template can read.
            Path(root, "logo").write_bytes(image)
            try:
                answer = typst.compile(source, root=root, font_paths=fonts, **options), None
            except typst.TypstError as error:
                answer = None, error.message
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
