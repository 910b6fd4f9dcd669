-- Drop rows column after column by the box-plot rule, refitting on what is left each time.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

-- A missing value is no outlier, so its row stays. The rows that go are kept, in tables of their own.
CREATE TABLE first AS SELECT * FROM outlier_cells('ozone', 'pressure_height', 'iqr');
SELECT outlier_quarantine('ozone', 'first', 'odd_height') AS by_pressure_height;

CREATE TABLE second AS SELECT * FROM outlier_cells('ozone', 'wind', 'iqr');
SELECT outlier_quarantine('ozone', 'second', 'odd_wind') AS by_wind;

CREATE TABLE third AS SELECT * FROM outlier_cells('ozone', 'visibility', 'iqr');
SELECT outlier_quarantine('ozone', 'third', 'odd_visibility') AS by_visibility;
SELECT count(*) AS rows_left FROM ozone;
