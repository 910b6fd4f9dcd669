-- Move box-plot outliers to the 5th and the 95th percentile.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

SELECT seq, pressure_height, capped
FROM (SELECT *, impute(iqr_fit(pressure_height) OVER (), pressure_height, 'cap') AS capped FROM ozone)
WHERE capped <> to_number(pressure_height);
