-- A prediction is read as the median of two half normal distributions, whose 90% interval is the
-- predicted one. 1.163087 is 1.644854 standard deviations over the square root of 2.
CREATE FUNCTION chance_above(
    threshold double precision, value double precision, low double precision, high double precision
) RETURNS double precision LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN erfc(least(8, greatest(-8,
    1.163087 * (threshold - value)
    / greatest(CASE WHEN threshold > value THEN high - value ELSE value - low END, 1e-30)
))) / 2 + 0 * value;  -- null when there is no prediction
COMMENT ON FUNCTION chance_above IS
    'The probability that a property exceeds a threshold, from its prediction and 90% interval';
