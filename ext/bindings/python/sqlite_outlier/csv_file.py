"""A CSV file: its records, and the same text with some cells changed."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Optional

_BYTE_ORDER_MARK = "\ufeff"
_DELIMITERS = "\t;|,"  # a comma is the likeliest to be part of a name
_SKIP_ADVICE = "if the header is not line {}, pass --skip with the number of lines above it"


class Record(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


def _sniff(header: str) -> tuple[str, bool]:
    """The delimiter, and whether a space follows it. Rows would mislead, with their commas."""
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=header.count, reverse=True)
    if not any(delimiter in header for delimiter in _DELIMITERS):
        return ",", False
    dialect = sniffer.sniff(header.rstrip("\r\n"), _DELIMITERS)
    return dialect.delimiter, bool(dialect.skipinitialspace)


class CsvFile:
    """Raises ValueError for what it cannot read."""

    def __init__(self, content: bytes, encoding: str, skip: int, delimiter: Optional[str]):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            line = len(content[: error.start + 1].splitlines())
            raise ValueError(
                f"line {line} is not in {encoding}; pass --encoding, such as cp1252 or utf-16"
            ) from None
        self._mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        self._lines = list(io.StringIO(text[len(self._mark):], newline=""))
        filled = (i for i in range(skip, len(self._lines)) if self._lines[i].strip())
        self._start = next(filled, -1)
        if self._start < 0:
            raise ValueError("there is no header" if skip else "the file is empty")
        self._delimiter, self._has_spaces = (
            (delimiter, False) if delimiter else _sniff(self._lines[self._start])
        )
        self.header = next(self._records_from(self._start)).cells
        if len(self.header) > 1 and not any(name.strip() for name in self.header[1:]):
            advice = _SKIP_ADVICE.format(self._start + 1)
            raise ValueError(f"the header has names for too few columns; {advice}")

    def _records_from(self, start: int) -> Iterator[Record]:
        lines = map(self._lines.__getitem__, range(start, len(self._lines)))
        reader = csv.reader(
            lines, delimiter=self._delimiter, skipinitialspace=self._has_spaces, strict=True
        )
        line = start + 1
        try:
            for cells in reader:
                yield Record(line, cells)
                line = start + reader.line_num + 1
        except csv.Error as error:
            raise ValueError(f"line {line} has a quote out of place ({error})") from None

    def rows(self) -> Iterator[Record]:
        """The records after the header, less those with nothing in any cell."""
        records = self._records_from(self._start)
        next(records)
        for record in records:
            if not any(map(str.strip, record.cells)):
                continue
            if len(record.cells) != len(self.header):
                raise ValueError(
                    f"line {record.line} has {len(record.cells)} cells, but the header has "
                    f"{len(self.header)}; {_SKIP_ADVICE.format(self._start + 1)}"
                )
            yield record

    def _spelling(self, cell: str, was_quoted: bool) -> str:
        needs_quotes = re.search(f'["\r\n{re.escape(self._delimiter)}]', cell)
        would_vanish = not cell and len(self.header) == 1
        if was_quoted or needs_quotes or would_vanish:
            return '"' + cell.replace('"', '""') + '"'
        return cell

    def _edited(self, text: str, cells: list[str], new_cells: Mapping[int, str]) -> str:
        """A record's text. A cell's length there follows from its value and its first character."""
        parts, copied, start = [], 0, 0
        for position, cell in enumerate(cells):
            while self._has_spaces and text.startswith(" ", start):
                start += 1
            is_quoted = text.startswith('"', start)
            end = start + len(cell) + (cell.count('"') + 2 if is_quoted else 0)
            if position in new_cells:
                parts += [text[copied:start], self._spelling(new_cells[position], is_quoted)]
                copied = end
            start = end + 1
        return "".join(parts) + text[copied:]

    def with_changes(self, changes: Mapping[int, Mapping[int, str]]) -> str:
        """The whole text, with new cells by line and position."""
        lines = self._lines.copy()
        for line, new_cells in changes.items():
            records = self._records_from(line - 1)
            cells = next(records).cells
            end = line + sum(len(re.findall("\r\n|\r|\n", cell)) for cell in cells)
            edited = self._edited("".join(lines[line - 1:end]), cells, new_cells)
            lines[line - 1:end] = [edited] + [""] * (end - line)
        return self._mark + "".join(lines)
