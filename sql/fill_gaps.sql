-- Fill a table's gaps from its other columns, into a copy, and see how good such fills are.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE plan AS SELECT * FROM outlier_gaps('ozone', '*');
SELECT col, count(*) AS gaps FROM plan GROUP BY col ORDER BY gaps DESC, col;
SELECT outlier_copy('ozone', 'filled', 'plan') AS copied;
SELECT count(*) AS gaps_left FROM outlier_gaps('filled', '*');

-- A trial: blank every fifth value of one column, fill it in two ways, and compare with the truth.
SELECT outlier_copy('ozone', 'trial') AS copied;
CREATE TABLE blanked AS
SELECT rowid AS row_id, temp_el_monte AS truth FROM trial
WHERE rowid % 5 = 0 AND temp_el_monte IS NOT NULL;
UPDATE trial SET temp_el_monte = NULL WHERE rowid IN (SELECT row_id FROM blanked);

SELECT way, round(avg(abs(replacement - truth))) AS mean_error
FROM (SELECT 'median' AS way UNION ALL SELECT 'model')
CROSS JOIN outlier_gaps('trial', 'temp_el_monte', way)
JOIN blanked USING (row_id)
GROUP BY way;
