-- The tour that `make demo` prints.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/orders.csv orders
.import --csv sql/data/ozone.csv ozone
.import --csv sql/data/delivery.csv delivery

.print "\n1. Forty orders, as .import leaves them: all text. outlier_columns('orders') says what is there:\n"
SELECT col, kind, n, missing, unit FROM outlier_columns('orders');

.print "\n2. outlier_check('orders') lists what is wrong, says why, and plans the repair:\n"
CREATE TABLE plan AS SELECT * FROM outlier_check('orders');
SELECT row_id, col, value, cause, replacement FROM plan;

.print "\n3. outlier_apply() writes the plan, and outlier_undo() takes it back.\n"
SELECT outlier_apply('orders', 'plan') AS cells_written;
SELECT amount AS repaired FROM orders WHERE rowid = 7;
SELECT outlier_undo('orders', 'plan') AS cells_restored;

.print "\n4. Or outlier_copy() makes a repaired table of real numbers, and leaves the original alone.\n"
SELECT outlier_copy('orders', 'clean', 'plan') AS rows_copied;
SELECT round(sum(amount), 2) AS total, round(avg(weight_kg), 2) AS mean_weight FROM clean;

.print "\n5. The textbook rules go by name. A year of Los Angeles weather, by the box plot and by 3 sigma:\n"
SELECT col, arg_rule AS rule, round(low, 1) AS low, round(high, 1) AS high, outliers
FROM outlier_summary('ozone', 'ozone, pressure_height') WHERE arg_rule IN ('iqr', 'sigma') ORDER BY col, rule;

.print "\n6. Two of 25 deliveries steer the regression of time on cases and distance:\n"
SELECT row_id, round(leverage, 3) AS leverage, round(cooks_d, 3) AS cooks_d, round(dffits, 3) AS dffits
FROM ols_influence('delivery', 'time', 'cases, distance') WHERE high_cooks_d;

.print "\n7. Ozone by month, from plot_box_text(ozone, month):\n"
.mode list
.headers off
SELECT plot_box_text(ozone, month) FROM ozone;

SELECT char(10) || '8. outlier_report() wrote a page on the orders to build/report.html'
WHERE writefile('build/report.html', outlier_report('orders')) > 0;
