-- Clean a whole table: look, plan, edit the plan, apply it, and take it back.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/orders.csv orders

SELECT col, n, missing, outliers, note FROM outlier_summary('orders');

CREATE TABLE plan AS SELECT * FROM outlier_check('orders');
-- You may know what a missing weight was.
UPDATE plan SET replacement = 2.8 WHERE row_id = 12;
SELECT row_id, col, value, cause, replacement FROM plan;

SELECT outlier_apply('orders', 'plan') AS written;
SELECT outlier_undo('orders', 'plan') AS restored;

-- Or move the rows out, whole, and bring them back.
SELECT outlier_quarantine('orders', 'plan', 'odd_orders') AS moved;
SELECT outlier_restore('orders', 'odd_orders') AS moved_back;
