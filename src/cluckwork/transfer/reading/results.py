"""Find the formulas that a workbook holds no result for, which the library reads as 0 or as empty.

A program that writes a formula cannot work it out. It leaves the result out, or puts 0 there and
asks the spreadsheet to calculate everything on opening.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

from defusedxml import ElementTree  # type: ignore[import-untyped]

_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_PLACE = re.compile(r"([A-Z]+)(\d+)")
_CHUNK_BYTES = 1 << 20

Places = dict[int, list[int]]  # Columns by row, both counted from 0.


def cells_without_results(data: bytes, sheet: str) -> Places:
    with ZipFile(io.BytesIO(data)) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            (entry,) = (each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
            (target,) = (e.get("Target") for e in links if e.get("Id") in entry.attrib.values())
            path = archive.getinfo(target[1:] if target.startswith("/") else f"xl/{target}")
        except (KeyError, ValueError):  # Another kind of workbook, such as .ods.
            return {}
        with archive.open(path) as xml:
            if not any(map(_FORMULA.search, iter(lambda: xml.read(_CHUNK_BYTES), b""))):
                return {}
        missing: Places = defaultdict(list)
        zeros: Places = defaultdict(list)
        calculated = False
        with archive.open(path) as xml:
            for row, column, result in _formulas(xml):
                if result in (None, "0"):
                    (zeros if result else missing)[row].append(column)
                else:
                    calculated = True
    postponed = any(e.get("fullCalcOnLoad") in ("1", "true") for e in book.iterfind("{*}calcPr"))
    if postponed and not calculated:
        for row, columns in zeros.items():
            missing[row] += columns
    return missing


def _formulas(xml: IO[bytes]) -> Iterator[tuple[int, int, str | None]]:
    for _, element in ElementTree.iterparse(xml):
        if not element.tag.endswith("}row"):
            continue
        for cell in element.iterfind("{*}c/{*}f/.."):
            if place := _PLACE.fullmatch(cell.get("r", "")):
                column = 0
                for letter in place[1]:
                    column = column * 26 + ord(letter) - ord("A") + 1
                result = cell.findtext("{*}v")
                is_text = cell.get("t") == "str"  # Whose result may well be empty.
                yield int(place[2]) - 1, column - 1, result if is_text else result or None
        element.clear()
