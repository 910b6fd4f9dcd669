-- Clean a whole table: look, plan, edit the plan, apply it, and take it back.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

SELECT col, n, missing, low, high, outliers FROM outlier_summary('ozone') WHERE outliers > 0;

CREATE TABLE plan AS SELECT * FROM outlier_cells('ozone', '*') WHERE how = 'median';
DELETE FROM plan WHERE col = 'ozone'; -- those peaks are real
SELECT outlier_apply('ozone', 'plan') AS written;
SELECT outlier_undo('ozone', 'plan') AS restored;

-- Or move the rows out, whole.
SELECT outlier_quarantine('ozone', 'plan', 'ozone_odd') AS moved;
