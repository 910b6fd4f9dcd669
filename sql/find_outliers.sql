-- List the 3-sigma and the box-plot outliers of a column with their rows, overall and by group.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

SELECT month, day, pressure_height FROM ozone
WHERE is_outlier((SELECT sigma_fit(pressure_height) FROM ozone), pressure_height);

SELECT month, day, pressure_height FROM ozone
WHERE is_outlier((SELECT iqr_fit(pressure_height) FROM ozone), pressure_height);

-- Each month judged by itself, under both rules.
SELECT month, day, pressure_height, c.arg_rule AS rule, round(c.score, 2) AS score
FROM outlier_cells('ozone', 'pressure_height') AS c JOIN ozone ON ozone.rowid = c.row_id
WHERE c.group_by = 'month' AND c.arg_rule IN ('sigma', 'iqr')
ORDER BY c.row_id, rule;
