"""How well outlier_check finds and mends damaged labels, and how little it says of sound ones."""

import random
import sqlite3
import statistics
import string
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import cache

from figures import Figure, f1, open_table, table_names

MOST_ROWS = 3000
WRONG_SHARE = 0.01
Spot = tuple[int, str]  # a rowid and a column


def text_columns(db: sqlite3.Connection) -> list[str]:
    query = "SELECT col FROM outlier_columns('t') WHERE kind IN ('category', 'text')"
    return [name for (name,) in db.execute(query)]


def findings(db: sqlite3.Connection) -> tuple[set[Spot], dict[Spot, object]]:
    """The cells of text that are listed, and the new values of those that are changed."""
    columns = text_columns(db)
    names = ", ".join(f'"{column}"' for column in columns)
    db.executescript(f"DROP TABLE IF EXISTS words; CREATE TABLE words AS SELECT {names} FROM t")
    query = """SELECT row_id, col, is_sure, suggestion FROM outlier_check('words')
               WHERE row_id NOTNULL"""
    found = [row for row in db.execute(query) if row[1] in columns]
    return ({(row, col) for row, col, _, _ in found},
            {(row, col): new for row, col, is_sure, new in found if is_sure})


def damaged(label: str, rng: random.Random) -> str:
    """A letter dropped, added, replaced or moved; another case; a blank; or a placeholder."""
    i, key = rng.randrange(len(label) - 1), rng.choice(string.ascii_lowercase)
    head, first, second, tail = label[:i], label[i], label[i + 1], label[i + 2:]
    slips = [head + middle + tail for middle in
             [second, key + first + second, key + second, second + first]]
    return rng.choice([*slips, label.swapcase(), label + " ", "TBD"])


def plant(db: sqlite3.Connection, rng: random.Random) -> dict[Spot, str]:
    """Damages words of four letters or more that five rows share, and gives their true values."""
    truth = {}
    for column in text_columns(db):
        query = f"""SELECT rowid, "{column}" FROM t WHERE typeof("{column}") = 'text'"""
        cells = db.execute(query).fetchall()
        counts = Counter(label for _, label in cells)
        for row, label in cells:
            is_word = sum(map(str.isalpha, label)) >= 4 and counts[label] >= 5
            if is_word and rng.random() < WRONG_SHARE and (new := damaged(label, rng)) != label:
                db.execute(f'UPDATE t SET "{column}" = ? WHERE rowid = ?', [new, row])
                truth[row, column] = label
    return truth


@dataclass(frozen=True)
class Trial:
    cells: int
    listed_untouched: int
    changed_untouched: int
    planted: int
    f1: float
    changed: int
    mended: int
    harmed: int


def trial(name: str) -> Trial | None:
    with closing(open_table(name, MOST_ROWS)) as db:
        cells = len(text_columns(db)) * db.execute("SELECT count(*) FROM t").fetchone()[0]
        if cells == 0:
            return None
        listed_before, changed_before = findings(db)
        truth = plant(db, random.Random(name))
        listed, changed = findings(db) if truth else (set(), {})
    mended = sum(spot in truth and new == truth[spot] for spot, new in changed.items())
    emptied = sum(spot in truth and new is None for spot, new in changed.items())
    return Trial(cells, len(listed_before), len(changed_before), len(truth),
                 f1(listed, truth.keys()) if truth else 0, len(changed), mended,
                 len(changed) - mended - emptied)


@cache
def trials() -> list[Trial]:
    return [found for name in table_names() if (found := trial(name))]


def total(field: str) -> int:
    return sum(getattr(one, field) for one in trials())


FIGURES = [
    Figure("tables with text", lambda: len(trials()), at_least=100),
    Figure("F1", lambda: statistics.fmean(t.f1 for t in trials() if t.planted), at_least=0.97),
    Figure("share mended exactly", lambda: total("mended") / total("planted"), at_least=0.6),
    Figure("share of changes that harm", lambda: total("harmed") / total("changed"), at_most=0.005),
    Figure("listed per 1,000 untouched", lambda: 1000 * total("listed_untouched") / total("cells"),
           at_most=0.06),
    Figure("changed per 1,000 untouched",
           lambda: 1000 * total("changed_untouched") / total("cells"), at_most=0.005),
]
