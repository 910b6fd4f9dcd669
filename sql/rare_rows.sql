-- Find the days that are odd only in how their readings combine, and plot them.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE scores AS
SELECT * FROM outlier_scores('ozone', 'temp_sandburg, temp_el_monte, inversion_temp, inversion_height', 'mcd');

-- The rare rows in which no single cell is an outlier.
SELECT month, day, temp_sandburg, temp_el_monte, inversion_temp, inversion_height, round(score) AS score
FROM ozone JOIN scores ON scores.row_id = ozone.rowid
WHERE is_outlier AND ozone.rowid NOT IN (
  SELECT c.row_id FROM outlier_cells('ozone', 'temp_sandburg, temp_el_monte, inversion_temp, inversion_height') AS c)
ORDER BY score DESC;

SELECT writefile('build/rare_rows.svg', plot_scatter(temp_sandburg, inversion_temp, is_outlier,
                 'Inversion temperature by ground temperature')) > 0 AS written
FROM ozone JOIN scores ON scores.row_id = ozone.rowid;
