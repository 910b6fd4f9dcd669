-- A file as a spreadsheet saves it: a byte-order mark, a title above the header, semicolons,
-- decimal commas, and zeros that stand for missing values.
.load ./outlier

-- .mode csv sets the separator back to a comma, so it comes first. --skip passes the title.
.mode csv
.separator ";"
.import --skip 1 sql/data/ozone_export.csv weather
.mode column
.headers on

-- Decimal commas are read as they are. The zeros look like outliers, and drag the means down.
SELECT col, missing, min, round(mean, 2) AS mean, outliers FROM outlier_summary('weather');

-- Only you know where a zero cannot be a measurement.
UPDATE weather SET humidity = NULL WHERE to_number(humidity) = 0;
UPDATE weather SET "inversion temp" = NULL WHERE to_number("inversion temp") = 0;
SELECT col, missing, min, round(mean, 2) AS mean, outliers FROM outlier_summary('weather');

-- What is written back has the column's own decimal mark.
CREATE TABLE plan AS SELECT * FROM outlier_cells('weather', '"inversion temp"') WHERE how_missing = 'median';
SELECT outlier_apply('weather', 'plan') AS written;
SELECT day, "inversion temp" FROM weather LIMIT 3;
