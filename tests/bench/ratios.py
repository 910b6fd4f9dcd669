"""Times each query against its floor, and the peers against the same floor."""

import argparse
import sqlite3
from pathlib import Path
from typing import Any

from cases import CASES, Case
from datasets import connect, database
from peers import PEERS, NotInstalled
from timing import best_times, peak_bytes


def run(db: sqlite3.Connection, sql: str) -> list[Any]:
    return [db.execute(statement).fetchall() for statement in sql.split("; ")]


def peer_ratios(case: Case, path: Path, floor: float, absent: set[str]) -> list[str]:
    ratios = []
    for name, peer in PEERS.items():
        try:
            seconds = peer(case.job, path, case.table) if case.job and name not in absent else None
        except NotInstalled:
            absent.add(name)
            continue
        if seconds is not None:
            ratios.append(f"{name} {seconds / floor:.2f}")
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time the cases whose name holds this")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    cases = [case for case in CASES if args.only in case.name]
    tables = {table for case in cases for table in (case.table, case.floor_table) if table}
    path = database(args.rows, tables)
    db = connect(path)
    db.execute("PRAGMA synchronous = OFF")
    absent: set[str] = set()
    print(f"SQLite {sqlite3.sqlite_version}, {args.rows:,} rows; times as multiples of the floor")
    print(f"{'':48}{'ms':>8}{'ratio':>7}{'limit':>7}{'':5}{'B/row':>6}  peers")
    for case in cases:
        db.executescript(case.setup)
        seconds, floor = best_times([lambda: run(db, case.sql), lambda: run(db, case.floor)])
        verdict = "OVER" if case.limit and seconds / floor > case.limit else ""
        memory = ""
        if case.shows_memory:
            memory = f"{peak_bytes(lambda: run(db, case.sql)) / args.rows:.1f}"
        peers = [] if args.no_peers else peer_ratios(case, path, floor, absent)
        if case.name.startswith("plot"):
            peers.append(f"{len(run(db, case.sql)[0][0][0].encode()) / 1000:.0f} KB")
        print(f"{case.name:48}{seconds * 1000:8.1f}{seconds / floor:7.2f}{case.limit or '':>7}"
              f"{verdict:>5}{memory:>6}  {', '.join(peers)}", flush=True)
    if absent:
        print(f"Skipped, because not installed: {', '.join(sorted(absent))}")


if __name__ == "__main__":
    main()
