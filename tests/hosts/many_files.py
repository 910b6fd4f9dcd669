"""Tests of sqlite_outlier.many_files. python.test runs them."""

import json
import os
import pickle
import random
import sqlite3
import tempfile
import threading
import unittest
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

import psutil
import sqlite_outlier
from distributed import Client, LocalCluster
from sqlite_outlier.many_files import FileError, fit_files, list_outliers

FILES = 64
ROWS = 4000


def write_file(path, values):
    with closing(sqlite3.connect(path)) as conn, conn:
        conn.execute("CREATE TABLE readings(watts)")
        conn.executemany("INSERT INTO readings VALUES (?)", zip(values))
    return path


def readings(meter):
    """Each meter has a level of its own, and one slip of scale, one sentinel and one gap."""
    rng = random.Random(meter)
    values = [rng.lognormvariate(4 + meter / FILES, 0.4) for _ in range(ROWS)]
    values[meter] *= 1000
    values[100 + meter] = -999
    values[200 + meter] = None
    return values


def query(path, sql, *parameters):
    with closing(sqlite3.connect(path)) as conn:
        sqlite_outlier.load(conn)
        return conn.execute(sql, parameters).fetchall()


def described(fit):
    return json.loads(query(":memory:", "SELECT fit_json(?)", fit)[0][0])


class Metered(Executor):
    """Passes tasks on, and counts them and the pickled bytes that go each way."""

    def __init__(self, executor):
        self.executor = executor
        self.futures = []
        self.bytes_out = 0

    def submit(self, function, /, *arguments):
        self.bytes_out += len(pickle.dumps((function, arguments)))
        self.futures.append(self.executor.submit(function, *arguments))
        return self.futures[-1]

    def bytes_back(self):
        return sum(len(pickle.dumps(future.result())) for future in self.futures)


class OnAnyExecutor:
    executor = None

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.paths = [write_file(cls.folder / f"{i:02}.db", readings(i)) for i in range(FILES)]
        cls.values = [value for meter in range(FILES) for value in readings(meter)]
        cls.whole = write_file(cls.folder / "whole.db", cls.values)

    def fit(self, paths, **options):
        return fit_files(paths, "readings", "watts", executor=self.executor, **options)

    def outliers(self, paths, fit):
        return list_outliers(paths, "readings", "watts", fit, executor=self.executor)

    def assert_both_refuse(self, path, reason):
        paths = [self.paths[0], path, *self.paths[1:]]
        fit = self.fit(self.paths[:1])
        for call in (lambda: self.fit(paths), lambda: self.outliers(paths, fit)):
            with self.assertRaisesRegex(FileError, reason) as caught:
                call()
            self.assertEqual(caught.exception.path, str(path))
            self.assertTrue(str(caught.exception).startswith(f"{path}: "))

    def test_64_files_give_the_fit_of_one(self):
        got = described(self.fit(self.paths))
        want = described(query(self.whole, "SELECT auto_fit(watts) FROM readings")[0][0])
        for name in ["n", "missing", "outliers", "mean", "sd", "inlier_mean"]:
            self.assertAlmostEqual(got[name] / want[name], 1, delta=1e-9, msg=name)
        for name in ["low", "high"]:
            self.assertAlmostEqual(got[name] / want[name], 1, delta=0.02, msg=name)
        numbers = [value for value in self.values if value is not None]
        for name in ["p05", "q1", "median", "q3", "p95"]:
            between = sum((x < got[name]) != (x < want[name]) for x in numbers)
            self.assertLess(between / len(numbers), 0.001, msg=name)

    def test_64_files_have_the_outliers_of_one(self):
        found = self.outliers(self.paths, self.fit(self.paths))
        got = [(int(Path(o.path).stem) * ROWS + o.row_id, o.value, o.side) for o in found]
        sql = "SELECT row_id, value, side FROM outlier_cells('readings', 'watts')"
        self.assertEqual(got, query(self.whole, sql))
        self.assertEqual(len(got), 2 * FILES)

    def test_rule_and_k_reach_the_fit(self):
        got = described(self.fit(self.paths, rule="sigma", k=2))["high"]
        want = query(self.whole, "SELECT sigma_high(watts, 2) FROM readings")[0][0]
        self.assertAlmostEqual(got / want, 1, delta=1e-9)

    def test_missing_file_is_named_and_not_created(self):
        self.assert_both_refuse(self.folder / "absent.db", "unable to open")
        self.assertFalse((self.folder / "absent.db").exists())

    def test_corrupt_files_are_named(self):
        sound = self.paths[2].read_bytes()
        (self.folder / "short.db").write_bytes(sound[: len(sound) // 2])
        self.assert_both_refuse(self.folder / "short.db", "malformed")
        (self.folder / "text.db").write_text("not a database\n" * 100)
        self.assert_both_refuse(self.folder / "text.db", "not a database")

    def test_file_without_the_column_is_named(self):
        query(self.folder / "other.db", "CREATE TABLE readings AS SELECT 1 AS volts")
        self.assert_both_refuse(self.folder / "other.db", "watts")

    def test_unreadable_cell_is_named_with_its_file(self):
        self.assert_both_refuse(write_file(self.folder / "note.db", [1, "see note"]), "see note")

    def test_file_without_rows_adds_nothing(self):
        empty = write_file(self.folder / "empty.db", [])
        fit = self.fit([empty, self.paths[0]])
        self.assertEqual(described(fit)["n"], ROWS - 1)
        self.assertEqual(self.outliers([empty], fit), [])
        with self.assertRaisesRegex(ValueError, "nothing to fit"):
            self.fit([empty])

    def test_changed_file_is_read_again(self):
        path = self.folder / "changing.db"
        for rows in range(1, 20):
            path.unlink(missing_ok=True)
            self.assertEqual(described(self.fit([write_file(path, range(rows))]))["n"], rows)

    def test_awkward_names_and_a_relative_path(self):
        path = os.path.relpath(self.folder / "a b?c#d%20é.db")
        table, column = 'my "main".table', "x, *"
        query(path, """CREATE TABLE "my ""main"".table" AS SELECT column1 AS "x, *"
                       FROM (VALUES (10), (11), (12), (13), (14), (9000))""")
        fit = fit_files([path], table, column, executor=self.executor)
        found = list_outliers([path], table, column, fit, executor=self.executor)
        self.assertEqual([(o.path, o.row_id, o.value) for o in found], [(path, 6, 9000)])


class LocalThreads(OnAnyExecutor, unittest.TestCase):
    def test_bad_rule_is_refused_before_any_file_is_read(self):
        with self.assertRaisesRegex(sqlite3.OperationalError, "needs every value"):
            self.fit([self.folder / "absent.db"], rule="gesd")

    def test_one_path_in_place_of_a_list_is_refused(self):
        with self.assertRaisesRegex(TypeError, "list of files"):
            self.fit(str(self.paths[0]))

    def test_lock_that_the_caller_holds_is_waited_for(self):
        path = write_file(self.folder / "locked.db", [1, 2])
        with closing(sqlite3.connect(path, check_same_thread=False)) as writer:
            writer.execute("BEGIN EXCLUSIVE")
            writer.execute("INSERT INTO readings VALUES (3)")
            commit = threading.Timer(1, writer.commit)
            commit.start()
            self.assertEqual(described(self.fit([path]))["n"], 3)
            commit.join()

    def test_more_files_than_run_at_once(self):
        path = write_file(self.folder / "tiny.db", [1, 2])
        self.assertEqual(described(self.fit([path] * 1100))["n"], 2200)


class DaskCluster(OnAnyExecutor, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1",
                               scheduler_port=0, dashboard_address=None,
                               scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                               local_directory=str(cls.folder))
        cls.client = cls.enterClassContext(Client(cls.enterClassContext(cluster)))
        cls.executor = cls.client.get_executor()

    def tasks_run_by_each_worker(self):
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def test_cluster_listens_on_the_loopback_address_alone(self):
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [socket for process in processes for socket in process.net_connections()]
        listening = {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}
        self.assertEqual(listening, {"127.0.0.1"})

    def test_both_workers_share_one_task_for_each_file(self):
        before = self.tasks_run_by_each_worker()
        self.fit(self.paths)
        shares = [count - before[name] for name, count in self.tasks_run_by_each_worker().items()]
        self.assertEqual((len(shares), sum(shares)), (2, FILES))
        self.assertGreater(min(shares), 0)

    def test_tasks_and_bytes_grow_in_proportion_to_the_files(self):
        costs = []
        for paths in (self.paths[::8], self.paths):
            meter = Metered(self.executor)
            fit = fit_files(paths, "readings", "watts", executor=meter)
            list_outliers(paths, "readings", "watts", fit, executor=meter)
            costs.append((len(meter.futures), meter.bytes_out, meter.bytes_back()))
        for of_8, of_64 in zip(*costs):
            self.assertAlmostEqual(of_64 / of_8, 8, delta=0.2)

    def test_bytes_do_not_grow_with_the_rows(self):
        meter = Metered(self.executor)
        fit_files([self.whole], "readings", "watts", executor=meter)
        self.assertLess(meter.bytes_back(), 32768)
