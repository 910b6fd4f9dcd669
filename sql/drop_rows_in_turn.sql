-- Drop rows column after column, refitting on what is left each time.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

-- A missing value gets no verdict, so its row stays.
DELETE FROM ozone WHERE is_outlier((SELECT iqr_fit(pressure_height) FROM ozone), pressure_height);
SELECT changes() AS by_pressure_height;

DELETE FROM ozone WHERE is_outlier((SELECT iqr_fit(wind) FROM ozone), wind);
SELECT changes() AS by_wind;

DELETE FROM ozone WHERE is_outlier((SELECT iqr_fit(visibility) FROM ozone), visibility);
SELECT changes() AS by_visibility, count(*) AS rows_left FROM ozone;
