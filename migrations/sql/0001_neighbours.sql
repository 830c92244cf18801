-- The fingerprints carry no approximate index, so a user's own ORDER BY ... <=> is always exact.
-- Instead, each large partition of them has a table of sketches: the fingerprints' coordinates on
-- their principal axes. Sketches pick a shortlist, and the full fingerprints rank it.
CREATE TABLE store.sketch_tables (
    encoder_id integer NOT NULL REFERENCES store.models ON DELETE CASCADE,
    part bigint NOT NULL,
    name text NOT NULL,
    axes halfvec[] STORAGE EXTERNAL NOT NULL,
    rows_when_built bigint NOT NULL,
    lists integer NOT NULL,
    PRIMARY KEY (encoder_id, part)
);

CREATE FUNCTION store.sketch(fingerprint halfvec, axes halfvec[]) RETURNS halfvec
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array(
    SELECT inner_product(axis, direction) FROM l2_normalize(fingerprint) direction, unnest(axes) axis
)::halfvec;

-- Sketches new fingerprints in the transaction that stores them, so that they are found at once.
CREATE FUNCTION store.sketch_new_fingerprints() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sketches record;
    axes halfvec[];
BEGIN
    FOR sketches IN SELECT * FROM store.sketch_tables WHERE encoder_id = TG_ARGV[0]::integer LOOP
        axes := sketches.axes[:];  -- fetched once, not for every row
        EXECUTE format(
            'INSERT INTO store.%I SELECT polymer_id, store.sketch(fingerprint, $1) FROM added '
            'WHERE polymer_id / store.partition_size() = $2', sketches.name
        ) USING axes, sketches.part;
    END LOOP;
    RETURN NULL;
END $$;

CREATE FUNCTION neighbours(target halfvec, k integer DEFAULT 10, condition text DEFAULT NULL)
RETURNS TABLE (id bigint, distance double precision) LANGUAGE plpgsql
SET ivfflat.probes = 1 SET ivfflat.iterative_scan = off SET jit = off AS $$
DECLARE
    is_filtered boolean := coalesce(btrim(condition), '') <> '';
    passes text := 'true';
    wanted bigint := 50 + 5 * k::bigint;
    depth bigint := CASE WHEN is_filtered THEN 5 * wanted ELSE wanted END;
    shortlist bigint[] := '{}';
    found bigint[];
    sketch halfvec;
    part record;
BEGIN
    FOR part IN
        SELECT inhrelid::regclass AS fingerprints, s.*,
            split_part(inhrelid::regclass::text, '_', 3)::bigint * store.partition_size() AS first_id
        FROM pg_inherits LEFT JOIN store.sketch_tables s
            ON to_regclass(format('store.fingerprints_%s_%s', s.encoder_id, s.part)) = inhrelid
        WHERE inhparent = ('store.fingerprints_' || store.active_encoder())::regclass
    LOOP
        IF is_filtered THEN
            passes := format(
                E'polymer_id IN (SELECT id FROM candidates c WHERE id >= %s AND id < %s AND (%s\n))',
                part.first_id, part.first_id + store.partition_size(), condition
            );
        END IF;
        IF part.name IS NULL THEN
            EXECUTE format(
                'SELECT array(SELECT polymer_id FROM %s WHERE %s '
                'ORDER BY fingerprint <=> $1, polymer_id LIMIT $2)', part.fingerprints, passes
            ) INTO found USING target, k;
        ELSE
            sketch := store.sketch(target, part.axes);
            PERFORM set_config('ivfflat.probes', least(
                part.lists, 20 + 40 * depth * part.lists / part.rows_when_built
            )::text, true);
            EXECUTE format(
                'SELECT array(SELECT polymer_id FROM (SELECT polymer_id, sketch <-> $1 AS gap '
                'FROM store.%I ORDER BY 2 LIMIT $2) close WHERE %s ORDER BY gap LIMIT $3)',
                part.name, passes
            ) INTO found USING sketch, depth, wanted;
            -- Few rows near the target pass, so filter first. Adding 0 keeps the index out.
            IF cardinality(found) < wanted THEN
                EXECUTE format(
                    'SELECT array_agg(polymer_id) FROM (SELECT polymer_id FROM store.%I WHERE %s '
                    'ORDER BY (sketch <-> $1) + 0 LIMIT $2) close', part.name, passes
                ) INTO found USING sketch, 10 * wanted;
            END IF;
        END IF;
        shortlist := shortlist || found;
    END LOOP;
    RETURN QUERY
        SELECT polymer_id, greatest(fingerprint <=> target, 0) FROM fingerprints
        WHERE polymer_id = ANY (shortlist) ORDER BY 2, 1 LIMIT k;
END $$;
COMMENT ON FUNCTION neighbours IS
    'The k candidates nearest to a fingerprint by cosine distance, among those that meet an '
    'optional SQL condition on the columns of candidates';

CREATE FUNCTION nearest(polymer text, k integer DEFAULT 10, condition text DEFAULT NULL)
RETURNS TABLE (id bigint, psmiles text, name text, distance double precision)
LANGUAGE plpgsql AS $$
DECLARE
    own_id bigint := polymer_id(polymer);
    target halfvec := (SELECT fingerprint FROM fingerprints WHERE polymer_id = own_id);
BEGIN
    RETURN QUERY
        SELECT n.id, p.psmiles, p.name, n.distance
        FROM neighbours(target, k + 1, condition) n JOIN store.polymers p ON p.id = n.id
        WHERE n.id <> own_id ORDER BY n.distance, n.id LIMIT k;
END $$;
COMMENT ON FUNCTION nearest IS
    'The k other candidates nearest to a stored polymer, given by name or PSMILES, among those '
    'that meet an optional SQL condition on the columns of candidates';
