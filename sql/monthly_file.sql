-- Check each new file against a profile, and let your decisions on its doubts improve the profile.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/orders.csv march
CREATE TABLE known AS SELECT * FROM outlier_profile('march');

CREATE TABLE april AS SELECT * FROM march WHERE 0;
INSERT INTO april VALUES ('6001', '1 Apr 2024', 'nroth', '3', '2.7', '$75.10'),
                         ('6002', '1 Apr 2024', 'east', '2', '1800', '$49.00'),
                         ('6003', '2 Apr 2024', 'west', '2', 'lost', '$51.20');
CREATE TABLE plan AS SELECT * FROM outlier_check('april') WHERE using_profile = 'known';
SELECT row_id, col, value, suggestion, is_sure FROM plan;

-- Accept two doubts. The third, a new region, is right as it stands.
UPDATE plan SET replacement = suggestion WHERE value IN ('nroth', 'lost');

INSERT INTO known(col, property, value, becomes)
SELECT DISTINCT col, 'alias', value, replacement FROM plan
WHERE NOT is_sure AND cause = 'spelling' AND replacement <> value;

INSERT INTO known(col, property, value)
SELECT DISTINCT col, 'missing', value FROM plan
WHERE NOT is_sure AND cause IN ('missing_code', 'unreadable') AND replacement IS NULL;

INSERT INTO known(col, property, value)
SELECT DISTINCT col, 'allow', value FROM plan WHERE NOT is_sure AND replacement = value;

-- No doubt is left.
SELECT row_id, col, value, replacement, is_sure FROM outlier_check('april') WHERE using_profile = 'known';
