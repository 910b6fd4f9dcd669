-- A file as a spreadsheet saves it: a byte-order mark, a title above the header, semicolons,
-- decimal commas, and zeros that stand for missing values.
.load ./outlier

-- .mode csv sets the separator back to a comma, so it comes first. --skip passes the title.
.mode csv
.separator ";"
.import --skip 1 sql/data/ozone_export.csv weather
.mode column
.headers on

-- Decimal commas are read as they are. The zeros drag the means down.
SELECT col, missing, min, round(mean, 2) AS mean FROM outlier_summary('weather');

-- Only you know where a zero cannot be a measurement. A visibility of 0 is fog.
SELECT col, missing, min, round(mean, 2) AS mean
FROM outlier_summary('weather', 'humidity, inversion temp') WHERE missing_values = '0';

-- What is written back has the column's own decimal mark.
CREATE TABLE plan AS SELECT * FROM outlier_cells('weather', 'inversion temp')
WHERE missing_values = '0' AND how_missing = 'median';
SELECT outlier_apply('weather', 'plan') AS written;
SELECT day, "inversion temp" FROM weather LIMIT 3;
