-- Replace what is below the 5th percentile by the mean, and then what is above the original 95th
-- by the median of the data as it then stands.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE heights AS SELECT to_number(pressure_height) AS x FROM ozone;
CREATE TABLE original AS SELECT quantile(x, 0.95) AS p95 FROM heights;

-- An infinite bound switches a side off.
CREATE TABLE first AS SELECT quantile_fit(x, 0.05, NULL, 9e999) AS fit FROM heights;
UPDATE heights SET x = impute((SELECT fit FROM first), x, 'mean');

CREATE TABLE second AS SELECT quantile_fit(x, 0.05, -9e999, p95) AS fit FROM heights, original;
UPDATE heights SET x = impute((SELECT fit FROM second), x, 'median');

SELECT min(x) AS min, max(x) AS max, round(avg(x), 3) AS mean FROM heights;
