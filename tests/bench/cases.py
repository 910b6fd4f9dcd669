"""What the benchmark times: each query, its floor, and its limit at a million rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    table: str
    sql: str
    floor: str
    limit: float | None = None
    job: str | None = None  # what the peers are asked to do for comparison
    shows_memory: bool = False
    setup: str = ""
    floor_table: str | None = None  # if it is another than `table`


def aggregate(call: str, table: str, limit: float | None, job: str | None = None) -> Case:
    sql, floor = f"SELECT {call} FROM {table}", f"SELECT sum(x) FROM {table}"
    return Case(f"aggregate {call}, {table}", table, sql, floor, limit, job, shows_memory=True)


def window(call: str, width: int, limit: float | None, job: str | None = None,
           table: str = "normal", floor: str = "sum(x)") -> Case:
    def query(calls: str) -> str:
        names = [f"{call} OVER w AS v{i}" for i, call in enumerate(calls.split(" + "))]
        counts = [f"count(v{i})" for i in range(len(names))]
        return (f"SELECT {', '.join(counts)} FROM (SELECT {', '.join(names)} FROM {table} "
                f"WINDOW w AS (ORDER BY rowid ROWS {width} PRECEDING))")

    name = f"window {call} over {width}, {table}"
    return Case(name, table, query(call), query(floor), limit, job)


def tiny_groups(call: str) -> Case:
    query = "SELECT count(v) FROM (SELECT {} AS v FROM tiny GROUP BY g)"
    return Case(f"groups of five {call}", "tiny", query.format(call), query.format("sum(x)"))


def over_sum(name: str, table: str, sql: str, limit: float | None, job: str | None = None) -> Case:
    return Case(name, table, sql, f"SELECT sum(x) FROM {table}", limit, job, shows_memory=True)


def cells(rule: str, table: str, limit: float | None, job: str | None = None,
          options: str = "") -> Case:
    sql = f"SELECT count(*) FROM outlier_cells('{table}', 'x', '{rule}') {options}"
    return over_sum(f"table outlier_cells by {rule}, {table}", table, sql, limit, job)


def over_hundred_sums(function: str) -> Case:
    floor = f"SELECT {', '.join(f'sum(c{i})' for i in range(100))} FROM wide"
    sql = f"SELECT * FROM {function}('wide')"
    return Case(f"table {function}, 100 columns", "wide", sql, floor)


def over_four_sums(name: str, sql: str, limit: float | None, job: str | None = None) -> Case:
    floor = "SELECT sum(y), sum(a), sum(b), sum(c) FROM model"
    return Case(name, "model", sql, floor, limit, job, shows_memory=True)


def plot(call: str, table: str, columns: str) -> Case:
    sums = ", ".join(f"sum({column})" for column in columns.split())
    sql, floor = f"SELECT {call} FROM {table}", f"SELECT {sums} FROM {table}"
    return Case(f"plot {call}", table, sql, floor, 3)


PLAN = "CREATE TEMP TABLE plan AS SELECT * FROM outlier_cells('normal', 'x', 'quantile')"

SHAPES = ["sorted", "tied", "skewed"]
FIT = "(SELECT iqr_fit(x) FROM normal)"

CASES = [
    aggregate("iqr_low(x)", "normal", 1.25, "quartiles"),
    *(aggregate("iqr_low(x)", table, 1.25) for table in SHAPES),
    *(aggregate("iqr_low(x)", table, 1.5) for table in ["text", "long_text"]),
    aggregate("quantile(x, 0.9)", "normal", 1.25, "quantile"),
    *(aggregate("auto_high(x)", table, 1.4) for table in ["normal", *SHAPES]),
    aggregate("sigma_low(x)", "normal", 1.15, "sigma"),
    aggregate("mad_high(x)", "normal", 1.5, "mad"),
    *(aggregate("mad_high(x)", table, 1.5) for table in SHAPES),
    *(aggregate(f"{call}(x)", "normal", None) for call in ["iqr_fit", "adjbox_low", "gesd_low"]),
    *(aggregate("column_sketch(x)", table, 2) for table in ["normal", *SHAPES]),
    over_four_sums("aggregate ols_sketch", "SELECT ols_sketch(y, a, b, c) FROM model", 1.25),
    over_sum("scalar is_outlier", "normal",
             f"SELECT count(*) FROM normal WHERE is_outlier({FIT}, x)", 3.5, "outliers"),
    over_sum("scalar impute", "normal", f"SELECT sum(impute({FIT}, x, 'cap')) FROM normal", None),
    over_four_sums("aggregate ols_fit", "SELECT ols_fit(y, a, b, c) FROM model", 1.25, "ols"),
    over_four_sums("aggregate cooks_d", "SELECT cooks_d(y, a, b, c) FROM model", None),
    window("iqr_outlier(x)", 100, 1.5, "trailing_iqr_100"),
    window("iqr_outlier(x)", 100000, 1.6, "trailing_iqr_100000"),
    *(window("iqr_outlier(x)", 100000, 1.6, table=table) for table in SHAPES),
    window("sigma_outlier(x)", 10000, 1.25, "trailing_sigma_10000"),
    window("mad_outlier(x)", 10000, 2),
    window("iqr_fit(x)", 10000, None),
    window("cooks_d(y, a, b, c)", 10000, None, table="model",
           floor="sum(y) + sum(a) + sum(b) + sum(c)"),
    *(tiny_groups(f"{call}(x)") for call in ["iqr_low", "sigma_low", "mad_high", "iqr_fit"]),
    *(cells("iqr", table, 1.7) for table in ["sorted", "tied"]),
    *(cells("iqr", table, None) for table in ["skewed", "text"]),
    cells("iqr", "normal", 1.7, "outliers"),
    *(cells("auto", table, 2) for table in ["normal", *SHAPES]),
    cells("auto", "text", None),
    over_sum("table outlier_cells by auto, with repairs", "slips",
             "SELECT count(replacement) FROM outlier_cells('slips', 'x')", 2),
    Case("table outlier_cells by auto, money", "money",
         "SELECT count(*) FROM outlier_cells('money', 'x')", "SELECT sum(x) FROM plain_money", 2.5,
         shows_memory=True, floor_table="plain_money"),
    cells("iqr", "grouped", 2.5, "grouped_outliers", "WHERE group_by = 'g'"),
    cells("auto", "grouped", None, None, "WHERE group_by = 'g'"),
    *(cells(rule, "tiny", None, None, "WHERE group_by = 'g'") for rule in ["iqr", "auto"]),
    over_sum("table iqr, 5,000 on either side", "series",
             "SELECT count(*) FROM outlier_cells('series', 'x', 'iqr') "
             "WHERE order_by = 't' AND window_radius = 5000", 7, "centred_iqr_5000"),
    over_sum("table Hampel, 50 on either side", "series",
             "SELECT count(*) FROM outlier_cells('series', 'x', 'mad') "
             "WHERE order_by = 't' AND window_radius = 50", 8, "hampel_50"),
    over_four_sums("table ols_influence",
                   "SELECT sum(high_cooks_d) FROM ols_influence('model', 'y', 'a, b, c')",
                   2.25, "influence"),
    over_sum("table Hampel, by shuffled ISO dates", "dated",
             "SELECT count(*) FROM outlier_cells('dated', 'x', 'mad') "
             "WHERE order_by = 't' AND window_radius = 50", None),
    Case("plan outlier_apply, and undo, on a tenth", "normal",
         "SELECT outlier_apply('normal', 'plan'), outlier_undo('normal', 'plan')",
         "; ".join(f"UPDATE normal SET x = p.{column} FROM plan AS p WHERE p.row_id = normal.rowid"
                   for column in ["replacement", "value"]), setup=PLAN),
    plot("plot_box(x)", "normal", "x"),
    plot("plot_box(x, 1)", "skewed", "x"),
    plot("plot_box(x, g % 200)", "grouped", "x g"),
    plot("plot_histogram(x)", "normal", "x"),
    plot("""plot_histogram(x, NULL, '{"x_log": 1}')""", "skewed", "x"),
    plot("plot_box_text(x)", "normal", "x"),
    plot("plot_scatter(a, y, b > 75)", "model", "a y b"),
    plot("plot_index(t, x, 80)", "series", "t x"),
    plot("plot_series(t, x, x - 1, 80)", "series", "t x"),
    plot("plot_series(t, x, 20, 80)", "dated", "t x"),
    *(Case(f"plot outlier_report, ten columns{how}", "log",
           f"SELECT outlier_report('log', NULL, '{options}')",
           f"SELECT {', '.join(f'sum(c{i})' for i in range(10))} FROM log")
      for how, options in [("", "{}"), (", in time", '{"order_by": "t"}')]),
    Case("table outlier_check, labels and numbers", "visits",
         "SELECT count(*) FROM outlier_check('visits')",
         "SELECT max(postcode), max(town), max(day), sum(c0), sum(c1), sum(c2) FROM visits", 40,
         shows_memory=True),
    over_hundred_sums("outlier_summary"),
    over_hundred_sums("outlier_columns"),
    Case("plan outlier_copy, money", "money",
         "BEGIN; SELECT outlier_copy('money', 'copy'); ROLLBACK",
         "BEGIN; CREATE TABLE copy AS SELECT * FROM money; ROLLBACK"),
]
