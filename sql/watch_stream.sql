-- Watch a stream: judge each reading among the 30 before it and itself.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

SELECT month, day, pressure_height
FROM (SELECT *, sigma_outlier(pressure_height) OVER (ORDER BY rowid ROWS 30 PRECEDING) AS odd FROM ozone)
WHERE odd;
