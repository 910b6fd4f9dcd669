-- Clean a whole table: look, plan, edit the plan, apply it, and take it back.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/orders.csv orders

SELECT col, n, missing, outliers, note FROM outlier_summary('orders');

CREATE TABLE plan AS SELECT * FROM outlier_cells('orders', '*');
-- You may know better than the median: this weight was typed in grams.
UPDATE plan SET replacement = to_number(value) / 1000.0 WHERE col = 'weight_kg' AND side = 'high';
SELECT row_id, col, value, side, replacement FROM plan;

SELECT outlier_apply('orders', 'plan') AS written;
SELECT outlier_undo('orders', 'plan') AS restored;

-- Or move the rows out, whole, and bring them back.
SELECT outlier_quarantine('orders', 'plan', 'odd_orders') AS moved;
SELECT outlier_restore('orders', 'odd_orders') AS moved_back;
