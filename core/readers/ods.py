"""What an OpenDocument sheet says of its cells beyond their values: their texts as shown, and which are merged."""

import io
import zipfile
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse

_TABLE, _OFFICE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{own}:1.0}}" for own in ("table", "office", "text"))


def is_ods(data: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(data)) and "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def shown_cells(data: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    for row, column, cell in _filled_cells(data, title):
        if cell.get(f"{_OFFICE}value-type") in ("float", "percentage", "currency", "date", "time"):
            yield row, column, " ".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))


def merged_ranges(data: bytes, title: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The first and the last cell of each column's part."""
    for row, column, cell in _filled_cells(data, title):
        if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            yield (row, column), (row + rows - 1, column)


def _filled_cells(data: bytes, title: str) -> Iterator[tuple[int, int, Element]]:
    row, is_wanted = 0, False
    content = io.BytesIO(zipfile.ZipFile(io.BytesIO(data)).read("content.xml"))
    for event, element in iterparse(content, ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            is_wanted = element.get(f"{_TABLE}name") == title
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            rows, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in element if is_wanted else ():
                columns = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if cell.get(f"{_OFFICE}value-type"):
                    yield from ((row + down, column + on, cell) for down, on in product(range(rows), range(columns)))
                column += columns
            row += rows if is_wanted else 0
            element.clear()
