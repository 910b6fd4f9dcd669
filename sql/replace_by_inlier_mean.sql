-- In several columns, replace box-plot outliers by the mean of the rest.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

-- The last two arguments of a fit are your own bounds; NULL keeps the rule's.
CREATE TABLE cleaned AS
SELECT seq,
       impute(iqr_fit(pressure_height) OVER (), pressure_height, 'inlier_mean') AS pressure_height,
       impute(iqr_fit(wind) OVER (), wind, 'inlier_mean') AS wind,
       impute(iqr_fit(visibility, NULL, 10, NULL) OVER (), visibility, 'inlier_mean') AS visibility
FROM ozone;

SELECT col, min, max, round(mean, 3) AS mean
FROM outlier_summary('cleaned', 'pressure_height, wind, visibility');
