-- Check each new row against a profile. Every row is kept, and its findings are noted for review.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/orders.csv orders
CREATE TABLE known AS SELECT * FROM outlier_profile('orders');
CREATE TABLE review(order_id, col, value, suggestion, reason);

-- Table functions run only in TEMP triggers, so each connection that inserts must create these two.
CREATE TEMP TABLE new_order AS SELECT * FROM orders WHERE 0;
CREATE TEMP TRIGGER guard AFTER INSERT ON orders
BEGIN
  INSERT INTO new_order SELECT * FROM orders WHERE rowid = NEW.rowid;
  INSERT INTO review SELECT NEW.order_id, col, value, suggestion, reason
  FROM outlier_check('new_order') WHERE using_profile = 'known';
  DELETE FROM new_order;
END;

INSERT INTO orders VALUES ('6001', '1 Apr 2024', 'North', '3', '2.7', '$75.10'),
                          ('6002', '1 Apr 2024', 'west', '2', '1.8', '$49.00'),
                          ('6003', '2 Apr 2024', 'west', '2', '1800', '$51.20');
SELECT order_id, col, value, suggestion FROM review;
