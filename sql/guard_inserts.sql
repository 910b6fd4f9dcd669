-- Guard inserts with a stored fit and a trigger.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE fits AS SELECT mad_fit(pressure_height) AS pressure_height FROM ozone;
CREATE TABLE readings(pressure_height);
CREATE TABLE rejected(pressure_height, score);

-- To refuse the whole INSERT instead, use RAISE(ABORT, 'outlier').
CREATE TRIGGER guard BEFORE INSERT ON readings
WHEN is_outlier((SELECT pressure_height FROM fits), NEW.pressure_height)
BEGIN
  INSERT INTO rejected
  SELECT NEW.pressure_height, outlier_score(pressure_height, NEW.pressure_height) FROM fits;
  SELECT RAISE(IGNORE);
END;

INSERT INTO readings VALUES (5750), (575), (5810);
SELECT * FROM readings;
SELECT pressure_height AS rejected, round(score, 1) AS score FROM rejected;
