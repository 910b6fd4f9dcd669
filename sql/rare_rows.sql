-- Find the days whose readings do not fit together, say which reading is to blame, and plot them.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE odd_days AS
SELECT * FROM outlier_scores('ozone', 'temp_sandburg, temp_el_monte, inversion_temp, inversion_height', 'mcd')
WHERE is_outlier;

-- Each reading is ordinary in its own column, but far from what the other three suggest,
-- which is shown to the nearest ten.
SELECT month, day, round(score) AS score, top_column, top_value, round(top_expected / 10) * 10 AS expected
FROM ozone JOIN odd_days ON odd_days.row_id = ozone.rowid
ORDER BY odd_days.score DESC LIMIT 5;

-- A column that is blamed often may have a faulty source.
SELECT top_column, count(*) AS days FROM odd_days GROUP BY 1 ORDER BY 2 DESC, 1;

SELECT writefile('build/rare_rows.svg', plot_scatter(temp_sandburg, inversion_temp, is_outlier IS 1,
                 'Inversion temperature by ground temperature')) > 0 AS written
FROM ozone LEFT JOIN odd_days ON odd_days.row_id = ozone.rowid;
