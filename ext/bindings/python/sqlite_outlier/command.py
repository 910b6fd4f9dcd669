"""The command sqlite-outlier, which checks a CSV file."""

import argparse
import csv
import io
import os
import re
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Optional

from .connection import Cell
from .csv_file import CsvFile
from .profiles import profile_as_json, read_profile
from .table import Finding, Table

_NO_FINDINGS, _SOME_FINDINGS, _FAILED = 0, 1, 2
_MOST_GROUPS, _LONGEST_CELL = 10, 60

_OUTPUTS = {
    "clean": "write the file as it came, with only the sure repairs made",
    "report": "write an HTML page on the findings",
    "findings": "write every finding, as CSV",
    "save_profile": "write what can be learnt from the file, as JSON to edit",
}
_CHECK_OPTIONS = {
    "columns": ("NAMES", "list only the findings in these columns"),
    "exclude_columns": ("NAMES", "leave these columns out"),
    "group_by": ("NAMES", "judge each group of rows by itself"),
    "order_by": ("NAME", "also judge numbers as series in this order"),
    "missing_values": ("WORDS", "further numbers and words that mean missing"),
    "decimal_mark": ("MARK", ". or ,"),
    "date_order": ("ORDER", "dmy, mdy or ymd"),
}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="sqlite-outlier",
        description="List what is wrong in a CSV file, and why.",
        epilog="The exit status is 0 with no findings, 1 with some, and 2 on an error.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV file with a header")
    for name, purpose in _OUTPUTS.items():
        parser.add_argument("--" + name.replace("_", "-"), type=Path, metavar="OUT", help=purpose)
    parser.add_argument("--accept", action="append", default=[], metavar="COLUMN:CAUSE",
                        help="repair these doubts too, by their suggestion or else a blank")
    parser.add_argument("--profile", type=Path, metavar="IN", help="hold the file to a profile")
    parser.add_argument("--encoding", default="utf-8", help="of the file (default: utf-8)")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="lines above the header")
    parser.add_argument("--delimiter", metavar="CHARACTER", help="between cells (default: sniffed)")
    for name, (metavar, purpose) in _CHECK_OPTIONS.items():
        parser.add_argument("--" + name.replace("_", "-"), metavar=metavar, help=purpose)
    arguments = parser.parse_args()
    if not all(":" in accepted for accepted in arguments.accept):
        parser.error("--accept takes a column and a cause, as in weight:missing_code")
    if arguments.skip < 0:
        parser.error("--skip must be 0 or more")
    if arguments.delimiter == "\\t":
        arguments.delimiter = "\t"
    if arguments.delimiter is not None and len(arguments.delimiter) != 1:
        parser.error("--delimiter must be one character")
    return arguments


def _is_same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


def _refuse_bad_outputs(arguments: argparse.Namespace) -> None:
    """Before the work, which may be long."""
    in_use = [path for path in (arguments.file, arguments.profile) if path]
    for name in _OUTPUTS:
        path = getattr(arguments, name)
        if path is None:
            continue
        option = "--" + name.replace("_", "-")
        if any(_is_same_file(path, other) for other in in_use):
            raise ValueError(f"{option} would overwrite {path}; give it another name")
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"{option} needs the name of a file in a folder that exists")
        in_use.append(path)


@contextmanager
def _progress(work: str) -> Iterator[None]:
    """On a terminal, counts the seconds of any work that takes more than one."""
    start, is_done = time.monotonic(), threading.Event()

    def count_seconds() -> None:
        line = ""
        while sys.stderr.isatty() and not is_done.wait(1):
            line = f"{work}... {time.monotonic() - start:.0f} s"
            print("\r" + line, end="", file=sys.stderr, flush=True)
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)

    counter = threading.Thread(target=count_seconds)
    counter.start()
    try:
        yield
    finally:
        is_done.set()
        counter.join()


def _printable(text: str) -> str:
    """A cell must not steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _with_flags(advice: str) -> str:
    """The extension words an option as SQL sets it."""
    return re.sub(f"the option ({'|'.join(_CHECK_OPTIONS)})( =)?",
                  lambda option: "--" + option[1].replace("_", "-"), advice)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _shown(cell: Cell) -> str:
    text = "" if cell is None else str(cell)
    if len(text) > _LONGEST_CELL:
        text = text[: _LONGEST_CELL - 3] + "..."
    return f'"{text}"' if text != text.strip() else text or "(blank)"


def _example(finding: Finding) -> Iterator[str]:
    if finding.row_id is not None:
        line = f"    line {finding.row_id}"
        if finding.col is not None:
            line += f": {_shown(finding.value)}"
        if finding.is_sure or finding.suggestion is not None:
            line += f" {'becomes' if finding.is_sure else 'may be'} {_shown(finding.suggestion)}"
        yield line
    yield "    " + _with_flags(finding.reason)


def _summary(heading: str, findings: list[Finding], names: list[str]) -> Iterator[str]:
    """A group for each column and cause, with its likeliest error as an example."""
    groups: dict[tuple[Optional[int], str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: -finding.confidence):
        groups.setdefault((finding.col, finding.cause), []).append(finding)
    if groups:
        yield from ("", f"{heading}: {len(findings):,}")
    for (col, cause), group in list(groups.items())[:_MOST_GROUPS]:
        yield f"  {'whole rows' if col is None else names[col]}, {cause}: {len(group):,}"
        yield from _example(group[0])
    if len(groups) > _MOST_GROUPS:
        yield f"  other columns and causes: {sum(map(len, list(groups.values())[_MOST_GROUPS:])):,}"


def _findings_as_csv(findings: list[Finding], names: list[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["line", *Finding._fields[2:]])
    for line, _, col, *rest in findings:
        writer.writerow([line, None if col is None else names[col], *rest])
    return text.getvalue()


def _repaired(file: CsvFile, table: Table) -> str:
    changes: dict[int, dict[int, str]] = {}
    for col, new_cells in table.apply_plan().items():
        for line, cell in new_cells.items():
            changes.setdefault(line, {})[col] = "" if cell is None else str(cell)
    return file.with_changes(changes)


def _make_outputs(arguments: argparse.Namespace, options: dict[str, Any], file: CsvFile,
                  table: Table) -> dict[Path, bytes]:
    outputs = {}
    if arguments.findings:
        outputs[arguments.findings] = _findings_as_csv(table.findings(), table.names).encode()
    if arguments.report:
        is_planned = bool(arguments.clean or arguments.accept)
        outputs[arguments.report] = table.report(options, of_plan=is_planned).encode()
    if arguments.save_profile:
        known = table.options_of("outlier_profile")
        learnt = table.learn_profile({name: options[name] for name in options if name in known})
        outputs[arguments.save_profile] = profile_as_json(learnt).encode()
    if arguments.clean:  # last, since it changes the table
        outputs[arguments.clean] = _repaired(file, table).encode(arguments.encoding)
    return outputs


def _run(arguments: argparse.Namespace) -> int:
    _refuse_bad_outputs(arguments)
    options = {name: getattr(arguments, name) for name in _CHECK_OPTIONS}
    profile = read_profile(arguments.profile) if arguments.profile else None
    with _progress("Reading"):
        content = arguments.file.read_bytes()
        csv.field_size_limit(min(len(content), 2**31 - 1))
        file = CsvFile(content, arguments.encoding, arguments.skip, arguments.delimiter)
        name = _printable(arguments.file.name).removeprefix("sqlite_")
        labels = [label.strip() for label in file.header]
        table = Table(name, labels, ((line, *cells) for line, cells in file.rows()))
    with closing(table):
        if profile is not None:
            table.use_profile(profile)
        with _progress(f"Checking {_counted(table.row_count, 'row')}"):
            table.make_plan("outlier_check", options)
            for accepted in arguments.accept:
                name, _, cause = accepted.rpartition(":")
                table.accept(name, cause)
            findings = table.findings()
        with _progress("Writing"):
            outputs = _make_outputs(arguments, options, file, table)
            for path, content in outputs.items():
                path.write_bytes(content)
    lines = [
        f"{arguments.file}: {_counted(len(findings), 'finding')} in "
        f"{_counted(table.row_count, 'row')} of {_counted(len(table.names), 'column')}",
        *_summary("Repaired" if arguments.clean else "Sure repairs, which --clean makes",
                  [finding for finding in findings if finding.is_sure], table.names),
        *_summary("To decide", [finding for finding in findings if not finding.is_sure],
                  table.names),
    ]
    if len(findings) > 1 and not (arguments.findings or arguments.report):
        lines += ["", "--findings OUT.csv and --report OUT.html list them all."]
    if not all(finding.is_sure for finding in findings):
        lines += ["", "--accept COLUMN:CAUSE repairs a group of doubts too."]
    print("\n".join(map(_printable, lines)), flush=True)
    return _SOME_FINDINGS if findings else _NO_FINDINGS


def main() -> int:
    arguments = _parse_arguments()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(arguments)
    except BrokenPipeError:  # as under `| head`; Python would try to flush again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(_printable(f"sqlite-outlier: {error.filename}: {error.strerror}"), file=sys.stderr)
    except (ValueError, LookupError, MemoryError, csv.Error, sqlite3.Error) as error:
        reason = _with_flags(str(error.args[0] if isinstance(error, KeyError) else error))
        reason = reason or "out of memory"
        print(_printable(f"sqlite-outlier: {arguments.file}: {reason}"), file=sys.stderr)
    return _FAILED
