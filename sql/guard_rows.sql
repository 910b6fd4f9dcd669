-- Guard inserts with a stored model of whole rows. Every row is kept, and the doubtful ones are
-- also noted for review.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE model AS SELECT mcd_fit(temp_sandburg, temp_el_monte, inversion_temp) AS fit FROM ozone;
CREATE TABLE readings(id INTEGER PRIMARY KEY, temp_sandburg, temp_el_monte, inversion_temp);
CREATE TABLE doubtful(reading_id INTEGER PRIMARY KEY, score);

-- try_number() keeps junk from failing the INSERT. A row that cannot be judged has a NULL score,
-- and is noted too. Every connection that inserts must have loaded the extension.
CREATE TRIGGER guard AFTER INSERT ON readings
WHEN is_outlier((SELECT fit FROM model), try_number(NEW.temp_sandburg),
                try_number(NEW.temp_el_monte), try_number(NEW.inversion_temp)) IS NOT 0
BEGIN
  INSERT INTO doubtful
  VALUES (NEW.id, outlier_score((SELECT fit FROM model), try_number(NEW.temp_sandburg),
                                try_number(NEW.temp_el_monte), try_number(NEW.inversion_temp)));
END;

-- In the second row, one temperature is in Celsius.
INSERT INTO readings VALUES (1, 70, 64.5, 70.1), (2, 77, 21.0, 73.4), (3, 55, 'broken', 54.0), (4, 48, 46.2, 47.5);
SELECT readings.*, round(score) AS score FROM readings JOIN doubtful ON reading_id = id;

-- The same model says what is wrong with them, and about what it should be.
SELECT row_id, top_column, top_value, round(top_expected / 10) * 10 AS expected
FROM outlier_scores('readings', 'temp_sandburg, temp_el_monte, inversion_temp')
WHERE using_fit = (SELECT fit FROM model) AND missing_values = 'broken' AND is_outlier;
