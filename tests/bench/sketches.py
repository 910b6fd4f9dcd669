"""How near merged sketches come to the rows: the worst error in rank, and auto's verdicts."""

import argparse
import json
import math
import random
import sqlite3
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, product

from datasets import ROOT

Values = list[float]

# Each is a function of a uniform u, and of how far through the rows it is, from 0 to 1.
SHAPES: dict[str, Callable[[float, float], float]] = {
    "uniform": lambda u, t: u,
    "skewed": lambda u, t: (1 - u) ** -2,
    "sorted": lambda u, t: 37 * t,
    "tied": lambda u, t: 12.3 if u < 0.3 else round(math.exp(11 * u), 1),
    "drifting": lambda u, t: u + 5 * t,
    "converging": lambda u, t: 1.2345 + (u - 0.5) * math.exp(-25 * t),
    "seasonal": lambda u, t: 1e9 + u + 20 * math.sin(40 * t),
}

COLUMNS: dict[str, Callable[[random.Random], float]] = {
    "normal": lambda rng: rng.gauss(50, 8),
    "signed": lambda rng: rng.gauss(0, 8),
    "prices": lambda rng: round(rng.lognormvariate(4, 0.8), 2),
    "counts": lambda rng: round(rng.gammavariate(2, 1000)),
    "often zero": lambda rng: rng.gammavariate(2, 30) * (rng.random() < 0.4),
}

# Each is a function of a value and of a uniform u.
FAULTS: dict[str, Callable[[float, float], float]] = {
    "none": lambda x, u: x,
    "sentinels": lambda x, u: -999 if u < 0.05 else 99999 if u > 0.9995 else x,
    "a few slips": lambda x, u: 1000 * x if u < 0.001 else -x if u > 0.999 else x,
    "other units": lambda x, u: x / 1000 if u < 0.1 else x,
    "many slips": lambda x, u: 100 * x if u < 0.03 else -9999 if u > 0.98 else x,
}


class Sketcher:
    """Holds one column, and merges sketches of runs of its rows in several ways."""

    def __init__(self, values: Values) -> None:
        self.rows = len(values)
        self.db = sqlite3.connect(":memory:")
        self.db.enable_load_extension(True)
        self.db.load_extension(str(ROOT / "outlier"))
        self.db.execute("CREATE TABLE t(x)")
        self.db.executemany("INSERT INTO t VALUES (?)", zip(values))
        self.db.execute("CREATE TABLE parts(sketch)")

    def blob(self, sql: str, *parameters: object) -> bytes:
        return bytes(self.db.execute(sql, parameters).fetchone()[0])

    def parts(self, count: int) -> list[bytes]:
        ends = [self.rows * i // count for i in range(count + 1)]
        sql = "SELECT column_sketch(x) FROM t WHERE rowid > ? AND rowid <= ?"
        return [self.blob(sql, begin, end) for begin, end in zip(ends, ends[1:])]

    def merge(self, parts: list[bytes]) -> bytes:
        self.db.execute("DELETE FROM parts")
        self.db.executemany("INSERT INTO parts VALUES (?)", zip(parts))
        return self.blob("SELECT sketch_merge(sketch) FROM parts")

    def tree(self, parts: list[bytes]) -> bytes:
        while len(parts) > 1:
            parts = [self.merge(parts[i:i + 2]) for i in range(0, len(parts), 2)]
        return parts[0]

    def chain(self, parts: list[bytes]) -> bytes:
        total = parts[0]
        for part in parts[1:]:
            total = self.merge([total, part])
        return total

    def fences(self, fit: bytes) -> tuple[float, float]:
        described = json.loads(self.db.execute("SELECT fit_json(?)", (fit,)).fetchone()[0])
        return described["low"], described["high"]


SPLITS: dict[str, Callable[[Sketcher], bytes]] = {
    "whole": lambda column: column.parts(1)[0],
    "64 parts": lambda column: column.merge(column.parts(64)),
    "20,000 parts": lambda column: column.merge(column.parts(20000)),
    "tree of 1,024": lambda column: column.tree(column.parts(1024)),
    "chain of 1,000": lambda column: column.chain(column.parts(1000)),
}


def take_varint(stream: Iterator[int]) -> int:
    byte = next(stream)
    return byte if byte < 128 else byte - 128 + 128 * take_varint(stream)


def centroids(sketch: bytes) -> Iterator[tuple[float, int]]:
    """The values and weights, read as docs/fit-format.md says."""
    stream = iter(sketch[22:])
    key = -2**63
    for _ in range(int.from_bytes(sketch[20:22], "little")):
        zeros = next(stream)
        key += take_varint(stream) << zeros
        size = struct.unpack("<d", struct.pack("<Q", abs(key)))[0]
        yield math.copysign(size, key), take_varint(stream)


def worst_rank_error(sketch: bytes, ordered: Values) -> float:
    values, weights = zip(*centroids(sketch))
    worst = 0
    for value, weight, end in zip(values, weights, accumulate(weights)):
        too_high = bisect_left(ordered, value) - (end - weight)
        too_low = end - bisect_right(ordered, value)
        worst = max(worst, too_high, too_low)
    return worst / len(ordered)


def report_ranks(rng: random.Random, rows: int) -> None:
    print(f"{'worst rank error':16}", *(f"{split:>14}" for split in SPLITS))
    for name, shape in SHAPES.items():
        values = [shape(rng.random(), i / rows) for i in range(rows)]
        column = Sketcher(values)
        ordered = sorted(values)
        errors = [worst_rank_error(split(column), ordered) for split in SPLITS.values()]
        print(f"{name:16}", *(f"{error:14.3%}" for error in errors), flush=True)


def report_verdicts(rng: random.Random, rows: int) -> None:
    print(f"\nauto, from 64 parts of {rows:,} rows: outliers as one table, verdicts that differ")
    for (name, draw), (fault, spoil) in product(COLUMNS.items(), FAULTS.items()):
        values = [spoil(draw(rng), rng.random()) for _ in range(rows)]
        column = Sketcher(values)
        low, high = column.fences(column.blob("SELECT auto_fit(x) FROM t"))
        merged = column.merge(column.parts(64))
        near_low, near_high = column.fences(column.blob("SELECT sketch_fit(?)", merged))
        outliers = sum(not low <= x <= high for x in values)
        differ = sum((low <= x <= high) != (near_low <= x <= near_high) for x in values)
        print(f"{name:12}{fault:12}{outliers:8}{differ:8}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    report_ranks(random.Random(1), rows)
    report_verdicts(random.Random(2), rows // 10)


if __name__ == "__main__":
    main()
