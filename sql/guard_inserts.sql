-- Guard inserts with a stored fit and a trigger. Every row is kept, because a fit knows only the
-- past, and a real change looks like an error at first. The doubtful ones are listed for review.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE fits AS SELECT auto_fit(pressure_height) AS pressure_height FROM ozone;
CREATE TABLE readings(id INTEGER PRIMARY KEY, pressure_height);
CREATE TABLE doubtful(reading INTEGER REFERENCES readings, score);

CREATE TRIGGER guard AFTER INSERT ON readings
WHEN is_outlier((SELECT pressure_height FROM fits), NEW.pressure_height)
BEGIN
  INSERT INTO doubtful
  SELECT NEW.id, outlier_score(pressure_height, NEW.pressure_height) FROM fits;
END;

INSERT INTO readings(pressure_height) VALUES (5750), (575), (5810);

SELECT id, pressure_height, round(score, 1) AS score
FROM readings LEFT JOIN doubtful ON reading = id ORDER BY id;
