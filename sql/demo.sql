-- The tour that `make demo` prints.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone
.import --csv sql/data/delivery.csv delivery

.print "\n1. A year of Los Angeles weather, as .import leaves it: all text, with NA in the gaps."
.print "   outlier_summary('ozone') finds these columns with outliers:\n"
SELECT col, n, missing, median, low, high, outliers FROM outlier_summary('ozone') WHERE outliers > 0;

.print "\n2. outlier_cells('ozone', '*') plans a repair. The five most extreme cells:\n"
CREATE TABLE plan AS SELECT * FROM outlier_cells('ozone', '*');
SELECT row_id, col, value, round(score, 2) AS score, replacement
FROM plan ORDER BY abs(score) DESC, row_id LIMIT 5;

.print "\n3. outlier_apply() writes the plan, and outlier_undo() takes it back.\n"
SELECT outlier_apply('ozone', 'plan') AS cells_written;
SELECT max(to_number(visibility)) AS greatest_visibility FROM ozone;
SELECT outlier_undo('ozone', 'plan') AS cells_restored;
SELECT max(to_number(visibility)) AS greatest_visibility FROM ozone;

.print "\n4. Two of 25 deliveries steer the regression of time on cases and distance:\n"
SELECT row_id, round(leverage, 3) AS leverage, round(cooks_d, 3) AS cooks_d, round(dffits, 3) AS dffits
FROM ols_influence('delivery', 'time', 'cases, distance') WHERE high_cooks_d;

.print "\n5. Ozone by month, from plot_box_text(ozone, month):\n"
.mode list
.headers off
SELECT plot_box_text(ozone, month) FROM ozone;

SELECT char(10) || '6. outlier_report() wrote a page on the whole table to build/report.html'
WHERE writefile('build/report.html', outlier_report('ozone')) > 0;
