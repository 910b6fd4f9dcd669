-- Watch a stream: a trigger judges each new reading by those before it. Every reading is kept, and
-- the doubtful ones are listed. Only the recent past is read, so the cost stays the same as the
-- table grows.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/airline.csv airline
CREATE INDEX airline_by_month ON airline(month);
CREATE TABLE doubtful(month, passengers, judge, score);

-- The quick way: by the range of the last 200 readings. It finds only gross errors.
CREATE TRIGGER judge_by_range AFTER INSERT ON airline
BEGIN
  INSERT INTO doubtful
  SELECT NEW.month, NEW.passengers, 'auto_fit', outlier_score(fit, NEW.passengers)
  FROM (SELECT auto_fit(passengers) AS fit
        FROM (SELECT passengers FROM airline WHERE month < NEW.month ORDER BY month DESC LIMIT 200))
  WHERE is_outlier(fit, NEW.passengers);
END;

-- The thorough way: by their trend and seasons. Only a TEMP trigger may call a table function, so
-- make this one on each connection.
CREATE TEMP VIEW recent AS SELECT * FROM airline ORDER BY month DESC LIMIT 200;
CREATE TEMP TRIGGER judge_by_series AFTER INSERT ON airline
BEGIN
  INSERT INTO doubtful
  SELECT time, value, 'outlier_series', score FROM outlier_series('recent', 'month', 'passengers')
  WHERE key_column = 'month' AND time = NEW.month AND is_outlier;
END;

-- The second is an ordinary number for July, but not for February. The fourth has a digit too many.
INSERT INTO airline VALUES ('1961-01-01', 445);
INSERT INTO airline VALUES ('1961-02-01', 610);
INSERT INTO airline VALUES ('1961-03-01', 455);
INSERT INTO airline VALUES ('1961-04-01', 4900);

SELECT month, passengers, judge FROM doubtful ORDER BY month, judge;
