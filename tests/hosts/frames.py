"""Tests of check(), clean() and fill(). python.test runs them."""

import random
import unittest
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
from polars.testing import assert_frame_equal
from sqlite_outlier import check, clean, fill, profile

ROWS = 200


def ages(wrong=-999):
    rng = random.Random(1)
    return [wrong if row == 7 else rng.randint(20, 70) for row in range(ROWS)]


def weights(wrong=-999.0):
    rng = random.Random(2)
    return [wrong if row == 9 else round(rng.gauss(70, 9), 1) for row in range(ROWS)]


def days():
    return [date(2024, 1, 1) + timedelta(days=row) for row in range(ROWS)]


def prices(wrong):
    rng = random.Random(3)
    return [wrong if row == 5 else f"${rng.gauss(1500, 90):,.2f}" for row in range(ROWS)]


class InAnyLibrary:
    def test_findings_come_in_a_frame_of_the_same_kind(self):
        found = check(self.frame({"age": ages(), "weight": weights()}))
        self.assertIsInstance(found, self.frame)
        self.assertEqual(list(found.columns), ["row_id", "col", "value", "cause", "confidence",
                                               "suggestion", "is_sure", "reason"])
        got = zip(*(found[name] for name in ("row_id", "col", "value", "cause", "is_sure")))
        self.assertEqual(list(got), [(7, "age", -999, "missing_code", True),
                                     (9, "weight", -999, "missing_code", True)])

    def test_frame_without_findings_or_rows(self):
        frame = self.frame({"age": ages(45)})
        for given in (frame, frame.head(0)):
            self.assertEqual(check(given).shape, (0, 8))
            self.assert_same(clean(given), given)

    def test_input_is_not_changed(self):
        frame = self.frame({"age": ages(), "weight": weights(None)})
        clean(frame), fill(frame)
        self.assert_same(frame, self.frame({"age": ages(), "weight": weights(None)}))

    def test_names_that_sql_cannot_tell_apart(self):
        names = ["Age", "age", "rowid", "_rowid_", "oid", "", 'a, "b"']
        for wrong in names:
            columns = {name: random.Random(name).sample(weights(70.5), ROWS) for name in names}
            frame = self.frame({**columns, wrong: weights()})
            found = check(frame, columns=[wrong])
            self.assertEqual(list(zip(found["row_id"], found["col"])), [(9, wrong)])
            self.assert_same(clean(frame), self.frame({**columns, wrong: weights(None)}))

    def test_options_take_lists(self):
        frame = self.frame({"age": ages(), "weight": weights()})
        self.assertEqual(list(check(frame, exclude_columns=["age"])["col"]), ["weight"])
        self.assertEqual(list(check(frame, columns="age")["col"]), ["age"])
        frame = self.frame({"price": prices("a, b")})
        self.assertEqual((len(check(frame)), len(check(frame, missing_values=["a, b"]))), (1, 0))

    def test_one_row_is_judged_by_a_learnt_profile(self):
        known = profile(self.frame({"age": ages(), "weight": weights()}))
        self.assertIsInstance(known, self.frame)
        new = self.frame({"age": [40], "weight": [7120.0]})
        self.assertEqual((len(check(new)), list(check(new, using_profile=known)["col"])),
                         (0, ["weight"]))

    def test_profile_may_be_a_list_of_rows(self):
        known = [{"col": "town", "property": "alias", "value": "NYC", "becomes": "New York"}]
        self.assert_same(clean(self.frame({"town": ["NYC", "Bath"]}), using_profile=known),
                         self.frame({"town": ["New York", "Bath"]}))

    def test_doubt_is_repaired_only_if_accepted(self):
        frame = self.frame({"price": prices("depends")})
        self.assert_same(clean(frame), frame)
        self.assert_same(clean(frame, accept=[("price", "unreadable")]),
                         self.frame({"price": prices(None)}))

    def test_groups_are_named(self):
        frame = self.frame({"site": ["a", "b"] * (ROWS // 2), "age": ages()})
        self.assertEqual(list(check(frame, group_by="site")["grp"]), ["b"])

    def test_bad_calls_are_named(self):
        frame = self.frame({"age": ages()})
        with self.assertRaisesRegex(TypeError, "no option 'group'; there are columns, .*group_by"):
            check(frame, group="age")
        with self.assertRaisesRegex(KeyError, "no column 'height'"):
            check(frame, columns=["height"])
        with self.assertRaisesRegex(TypeError, "DataFrame of pandas or polars, not Series"):
            check(frame["age"])

    def test_text_is_filled_in_its_own_style(self):
        filled = fill(self.frame({"price": prices("NA")}), how=1234.5)
        self.assert_same(filled, self.frame({"price": prices("$1,234.50")}))

    def test_decimals_stay_decimals(self):
        def frame(gap):
            return self.frame({"x": [gap if x is None else Decimal(f"{x:.3f}")
                                     for x in weights(None)]})
        self.assert_same(fill(frame(None), how=70.12345), frame(Decimal("70.123")))

    def test_labels_are_filled_with_the_columns_own_values(self):
        def frame(gap):
            return self.frame({"ok": [gap, False] + [True] * 8})
        self.assertEqual(list(fill(frame(None), columns="ok", how="mode")["ok"]),
                         list(frame(True)["ok"]))

    def test_labels_and_dates_are_repaired(self):
        def frame(town, day):
            towns = [town] + (["Leeds", "York"] * ROWS)[:ROWS - 1]
            return self.frame({"town": towns, "day": days()[:5] + [day] + days()[6:]})
        self.assert_same(clean(frame("YORK ", date(1900, 1, 1))), frame("York", None))

    def test_duplicate_row_has_no_column(self):
        found = check(self.frame({"day": days() + days()[:1], "x": weights(70.5) + weights()[:1]}))
        self.assertEqual(list(zip(found["row_id"], found["col"], found["cause"])),
                         [(ROWS, None, "duplicate")])

    def test_dates_order_the_rows(self):
        frame = self.frame({"day": days()[::-1], "x": [None if i == 4 else i * i / 2
                                                       for i in range(ROWS)]})
        self.assertEqual(fill(frame, how="previous", order_by="day")["x"][4], 12.5)


class Pandas(InAnyLibrary, unittest.TestCase):
    frame = pd.DataFrame
    assert_same = staticmethod(lambda a, b: pd.testing.assert_frame_equal(a, b, check_exact=True))

    def test_findings_are_under_any_index(self):
        pairs = pd.MultiIndex.from_product([["a", "b"], range(ROWS // 2)], names=["col", None])
        for index in (pairs, pd.DatetimeIndex(days()), ["same"] * ROWS, range(ROWS, 0, -1)):
            frame = pd.DataFrame({"weight": weights()}, index=index)
            found = check(frame)
            self.assertEqual((list(found.index), list(found.row_id)), ([frame.index[9]],) * 2)
            self.assert_same(clean(frame), pd.DataFrame({"weight": weights(None)}, index=index))

    def test_finding_on_a_whole_column_has_no_label(self):
        found = check(pd.DataFrame({"x": ["1,234", "2,345", "3,456"]}, index=list("abc")))
        self.assertEqual((list(found.index), list(found.cause)), ([None], ["ambiguous"]))

    def test_index_orders_the_rows(self):
        frame = pd.DataFrame({"x": [1.5, None, 9.5]}, index=pd.Index([0, 3, 4], name="at"))
        self.assertEqual(list(fill(frame, how="linear", order_by="at").x), [1.5, 7.5, 9.5])

    def test_labels_of_columns_may_be_anything(self):
        for labels in ([0, 1], ["x", "x"], pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])):
            def frame(wrong):
                return pd.DataFrame({0: ages(45), 1: weights(wrong)}).set_axis(labels, axis=1)
            self.assertEqual(list(check(frame(-999.0)).col), [labels[1]])
            self.assert_same(clean(frame(-999.0)), frame(None))

    def test_each_type_is_kept(self):
        for dtype in ("float32", "Float32", "Float64", "object"):
            def frame(wrong):
                return pd.DataFrame({"x": pd.Series(weights(wrong), dtype=dtype)})
            self.assert_same(clean(frame(-999.0)), frame(None))

    def test_categories_and_times_with_a_zone_are_repaired(self):
        def frame(town, time):
            times = pd.date_range("2024-03-01", periods=ROWS - 1, tz="UTC").insert(0, time)
            towns = [town] + (["Leeds", "York"] * ROWS)[:ROWS - 1]
            return pd.DataFrame({"town": pd.Categorical(towns, ["Leeds", "York", "YORK"]),
                                 "at": times})
        self.assert_same(clean(frame("YORK", pd.Timestamp("1900-01-01", tz="UTC"))),
                         frame("York", pd.NaT))

    def test_categories_that_are_numbers_are_no_measurement(self):
        frame = pd.DataFrame({"route": pd.Categorical(ages(4500))})
        self.assertEqual(list(check(frame).cause), ["format"])
        self.assert_same(clean(frame), frame)

    def test_category_is_added_for_a_new_label(self):
        known = [{"col": "town", "property": "alias", "value": "NYC", "becomes": "New York"}]
        got = clean(pd.DataFrame({"town": ["NYC", "Bath"]}, dtype="category"), using_profile=known)
        self.assertEqual((list(got.town), got.town.dtype), (["New York", "Bath"], "category"))

    def test_integers_that_gain_a_gap_become_nullable(self):
        for dtype, nullable in (("int64", "Int64"), ("int16", "Int16"), ("Int32", "Int32")):
            got = clean(pd.DataFrame({"age": ages()}, dtype=dtype))
            self.assert_same(got, pd.DataFrame({"age": ages(None)}, dtype=nullable))

    def test_integers_widen_to_hold_a_fill(self):
        frame = pd.DataFrame({"age": ages(None)}, dtype="Int8")
        self.assert_same(fill(frame, how=300), pd.DataFrame({"age": ages(300)}, dtype="Int64"))
        self.assert_same(fill(frame, how=2.5, decimals=1),
                         pd.DataFrame({"age": ages(2.5)}, dtype="Float64"))

    def test_counts_held_as_floats_get_whole_fills(self):
        filled = fill(pd.DataFrame({"age": ages(None)}), how="mean").age
        self.assertEqual((filled.dtype, filled[7] % 1), ("float64", 0))

    def test_numpy_numbers_among_objects_are_numbers(self):
        types = [np.int64, np.float32, np.int16, int]
        values = [types[row % 4](age) for row, age in enumerate(ages())]
        frame = pd.DataFrame({"age": pd.Series(values, dtype=object)})
        self.assertEqual(list(check(frame).row_id), [7])
        self.assertEqual([type(x) for x in clean(frame).age[6:10]],
                         [np.int16, type(None), np.int64, np.float32])

    def test_other_columns_keep_their_values_and_types(self):
        rng = random.Random(4)
        others = {
            "at": pd.date_range("2024-03-01 00:00:00.000000001", periods=ROWS, tz="Europe/Oslo"),
            "took": pd.to_timedelta([rng.randint(50, 90) for _ in range(ROWS)], unit="s"),
            "month": pd.period_range("2000-01", periods=ROWS, freq="M"),
            "sim": [2**64 - 1 - rng.getrandbits(40) for _ in range(ROWS)],
            "flag": [row == 3 for row in range(ROWS)],
            "tags": [[row] for row in range(ROWS)],
            "size": pd.Categorical(rng.choices("SML", k=ROWS), list("SMLX"), ordered=True),
        }
        got = clean(pd.DataFrame({**others, "weight": weights()}))
        self.assert_same(got, pd.DataFrame({**others, "weight": weights(None)}))


class Polars(InAnyLibrary, unittest.TestCase):
    frame = pl.DataFrame
    assert_same = staticmethod(lambda a, b: assert_frame_equal(a, b, check_exact=True))

    def test_each_type_is_kept(self):
        for column, dtype in ((weights, pl.Float32), (ages, pl.Int16), (ages, pl.Decimal(9, 2))):
            def frame(wrong):
                return pl.DataFrame({"x": column(wrong)}, strict=False).cast(dtype)
            self.assert_same(clean(frame(-999)), frame(None))

    def test_integers_widen_to_hold_a_fill(self):
        frame = pl.DataFrame({"age": ages(None)}).cast(pl.Int8)
        self.assert_same(fill(frame, how=300), pl.DataFrame({"age": ages(300)}))
        self.assert_same(fill(frame, how=2.5, decimals=1),
                         pl.DataFrame({"age": ages(2.5)}, strict=False))

    def test_values_of_several_types_become_text(self):
        found = check(pl.DataFrame({"age": ages(), "price": prices("depends")}))
        self.assertEqual(list(found["value"]), ["depends", "-999"])

    def test_other_columns_keep_their_values_and_types(self):
        others = {
            "at": pl.Series([datetime(2024, 1, 1) + timedelta(hours=i) for i in range(ROWS)])
            .cast(pl.Datetime("ns", "UTC")) + pl.Series([1]).cast(pl.Duration("ns")),
            "tags": [[row] for row in range(ROWS)],
            "size": pl.Series(random.Random(4).choices("SML", k=ROWS), dtype=pl.Enum(list("SML"))),
        }
        got = clean(pl.DataFrame({**others, "weight": weights()}))
        self.assert_same(got, pl.DataFrame({**others, "weight": weights(None)}))
