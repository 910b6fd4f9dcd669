"""Measures the figures of docs/accuracy.md, and fails if one is past its limit."""

import argparse
import importlib
import pkgutil
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import figures
from peers import NotInstalled


def measure(subject: str, with_peers: bool) -> tuple[str, bool]:
    """The report on one module of figures/, and whether all its figures are within their limits."""
    module = importlib.import_module(f"figures.{subject}")
    start = time.process_time()
    lines, passed = [], True
    for figure in module.FIGURES:
        value = figure.measure()
        holds = figure.at_least <= value <= figure.at_most
        passed &= holds
        verdict = "" if holds else ": FAILS"
        lines.append(f"  {figure.title:60}{value:9.3f}  {figure.limits()}{verdict}")
    warnings.simplefilter("ignore")  # the peers warn of ties and of slow convergence
    for figure in getattr(module, "PEERS", []) if with_peers else []:
        try:
            lines.append(f"  {figure.title:60}{figure.measure():9.3f}")
        except NotInstalled:
            lines.append(f"  {figure.title:60}not installed")
    return "\n".join([f"{subject}, {time.process_time() - start:.0f} s", *lines]), passed


def main() -> int:
    subjects = [module.name for module in pkgutil.iter_modules(figures.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=subjects, help=", ".join(subjects))
    parser.add_argument("--peers", action="store_true", help="measure the other tools too")
    args = parser.parse_args()
    failed = False
    with ProcessPoolExecutor(2) as pool:
        for report, passed in pool.map(partial(measure, with_peers=args.peers), args.subjects):
            print(report, flush=True)
            failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
