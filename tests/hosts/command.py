"""Tests of the command sqlite-outlier. python.test runs them."""

import csv
import io
import json
import os
import pty
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from sqlite_outlier.csv_file import CsvFile


def table(wrong="-999", rows=60):
    """With `wrong` in the tenth row, which is line 11."""
    rng = random.Random(1)
    lines = [f'Zoë {row},"{rng.getrandbits(30)}, ""{row}""",{rng.gauss(70, 9):.1f}'
             for row in range(rows)]
    lines[9] = lines[9].rpartition(",")[0] + "," + wrong
    return "name,note,weight\n" + "\n".join(lines) + "\n"


def rewritten(text, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


class Command(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_on(self, content, *arguments, encoding="utf-8", **options):
        (self.folder / "in.csv").write_bytes(content.encode(encoding))
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run(["sqlite-outlier", "in.csv", *arguments], cwd=self.folder,
                              encoding="utf-8", **options)

    def assert_refused(self, done, message):
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertRegex(done.stderr, f"^sqlite-outlier: .*{message}.*\n$")

    def test_findings_give_their_line_and_status_1(self):
        done = self.run_on(table())
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        self.assertRegex(done.stdout, r"^in.csv: 1 finding in 60 rows of 3 columns\n\nSure.*: 1\n"
                         r"  weight, missing_code: 1\n"
                         r"    line 11: -999 becomes \(blank\)\n    -999 .*\n$")

    def test_no_findings_give_status_0(self):
        for content in (table("70.0"), "a,b\n"):
            self.assertEqual(self.run_on(content).returncode, 0)

    def test_clean_changes_nothing_but_the_sure_cell_however_the_file_was_saved(self):
        forms = {
            "as it is": (lambda text: text, "utf-8"),
            "crlf": (lambda text: text.replace("\n", "\r\n"), "utf-8"),
            "bare cr": (lambda text: text.replace("\n", "\r"), "utf-8"),
            "no last line end": (lambda text: text[:-1], "utf-8"),
            "byte-order mark": (lambda text: "\ufeff" + text, "utf-8"),
            "blank lines": (lambda text: "\n" + text.replace("\n", "\n\n") + " \n,,\n", "utf-8"),
            "line breaks in cells": (lambda text: text.replace(", ", "\r\n"), "utf-8"),
            "spaces": (lambda text: text.replace(",", ", "), "utf-8"),
            "all quoted": (lambda text: rewritten(text, quoting=csv.QUOTE_ALL), "utf-8"),
            "german": (lambda text: rewritten(text, delimiter=";").replace(".", ",")
                       .replace("weight", "weight, kg"), "cp1252"),
            "unicode text": (lambda text: rewritten(text, delimiter="\t"), "utf-16"),
        }
        for name, (form, encoding) in forms.items():
            with self.subTest(name):
                done = self.run_on(form(table()), "--clean", "out.csv", "--encoding", encoding,
                                   encoding=encoding)
                self.assertIn("1 finding in 60 rows of 3 columns", done.stdout, done.stderr)
                self.assertEqual((self.folder / "out.csv").read_bytes(),
                                 form(table("")).encode(encoding))

    def test_cell_that_alone_shows_the_decimal_mark_is_blanked_only_if_that_is_given(self):
        def prices(wrong):
            return "shop;price\n" + "".join(f"s{i};{wrong if i == 5 else f'1,{700 + i * i % 97}'}\n"
                                            for i in range(60))
        self.assert_refused(self.run_on(prices("-999,0"), "--clean", "out.csv"),
                            "would no longer read as it does; set --decimal-mark")
        self.run_on(prices("-999,0"), "--clean", "out.csv", "--decimal-mark", ",")
        self.assertEqual((self.folder / "out.csv").read_text(), prices(""))

    def test_accepted_doubt_is_repaired(self):
        for accepted, cell in (("weight:unreadable", ""), ("weight:extreme", "heavy")):
            self.run_on(table("heavy"), "--accept", accepted, "--clean", "out.csv")
            self.assertEqual((self.folder / "out.csv").read_text(), table(cell))
        self.assert_refused(self.run_on(table(), "--accept", "mass:scale"), "no column 'mass'")

    def test_title_is_refused_until_it_is_skipped(self):
        for title in ("Weights\n", "Weights,,\n", "sep=,\n"):
            self.assert_refused(self.run_on(title + table()), "not line 1, pass --skip")
            done = self.run_on(title + table(), "--skip", "1", "--clean", "out.csv")
            self.assertIn("line 12: -999", done.stdout)
            self.assertEqual((self.folder / "out.csv").read_text(), title + table(""))

    def test_bad_files_are_refused_with_the_line(self):
        self.assert_refused(self.run_on(table("1,2")), "line 11 has 4 cells, but the header has 3")
        self.assert_refused(self.run_on(table('"1')), "line 11 has a quote out of place")
        self.assert_refused(self.run_on(table(), encoding="cp1252"), "line 2 .* pass --encoding")
        self.assert_refused(self.run_on("\n"), "the file is empty")
        self.assert_refused(self.run_on(table(), "--encoding", "ebcdi"), "unknown encoding")
        self.assert_refused(self.run_on(table(), "--group-by", "site"), "site")

    def test_input_is_never_overwritten(self):
        self.run_on(table())
        os.symlink("in.csv", self.folder / "soft.csv")
        os.link(self.folder / "in.csv", self.folder / "hard.csv")
        for option in ("--clean", "--report", "--findings", "--save-profile"):
            for path in ("./in.csv", "soft.csv", "hard.csv"):
                self.assert_refused(self.run_on(table(), option, path), "would overwrite")
                self.assertEqual((self.folder / "in.csv").read_text(), table())
        self.assert_refused(self.run_on(table(), "--clean", "a", "--report", "a"), "overwrite")

    def test_report_and_findings_are_written(self):
        self.run_on(table(), "--report", "r.html", "--findings", "f.csv", "--clean", "out.csv")
        self.assertRegex((self.folder / "r.html").read_text(),
                         "(?s)Findings in in.csv.*is changed.*<mark>-999</mark>.*row 11")
        self.assertRegex((self.folder / "f.csv").read_text(),
                         "^line,col,value,cause,.*\n11,weight,-999,missing_code,.*\n$")

    def test_saved_profile_can_be_edited_and_judges_one_row(self):
        path = self.folder / "known.json"
        self.run_on(table(), "--save-profile", path)
        alias = {"col": "name", "property": "alias", "value": "Zoe", "becomes": "Zoë, Jr"}
        path.write_text(json.dumps([*json.loads(path.read_text()), alias]))
        done = self.run_on("name,note,weight\nZoe,x,-999\n", "--profile", path, "--clean", "out")
        self.assertEqual((done.returncode, (self.folder / "out").read_text()),
                         (1, 'name,note,weight\n"Zoë, Jr",x,\n'))

    def test_bad_profile_is_refused(self):
        for text, message in (("[", "is not JSON"), ("{}", "must be a list of objects"),
                              ('[{"column": "x"}]', "row 1 .* bad 'column'"),
                              ('[{"col": "weight", "property": "tall"}]', "tall")):
            (self.folder / "known.json").write_text(text)
            self.assert_refused(self.run_on(table(), "--profile", "known.json"), message)

    def test_cell_cannot_steer_the_terminal(self):
        shown = self.run_on(table("\x1b[2Jgone")).stdout
        self.assertIn(r"line 11: \x1b[2Jgone", shown)
        self.assertNotIn("\x1b", shown)

    def test_long_work_shows_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        with subprocess.Popen(["sqlite-outlier", "/dev/stdin"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=theirs, encoding="utf-8") as command:
            os.close(theirs)
            self.assertRegex(os.read(ours, 100), rb"^\rReading... \d+ s")
            self.assertIn("1 finding", command.communicate(table())[0])
        os.close(ours)

    def test_any_edit_reads_back_and_leaves_the_other_cells(self):
        rng = random.Random(1)

        def cell():
            return "".join(rng.choices('a,;" \r\n', k=rng.randint(0, 4)))

        for _ in range(500):
            width = rng.randint(1, 3)
            rows = [[cell() for _ in range(width)] for _ in range(4)]
            out = io.StringIO()
            writer = csv.writer(out, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
            writer.writerows([list("xyz"[:width]), *rows])
            file = CsvFile(out.getvalue().encode(), "utf-8", 0, None)
            changes = {}
            filled = [row for row in rows if "".join(row).strip()]
            for record, row in zip(file.rows(), filled, strict=True):
                position = rng.randrange(width)
                row[position] = cell()
                changes[record.line] = {position: row[position]}
            edited = io.StringIO(file.with_changes(changes), newline="")
            self.assertEqual(list(csv.reader(edited))[1:], rows)
