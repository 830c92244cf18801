-- Tables live in the schema `store`. Users read the views and functions in `public`.

-- A short stand-in for a text, so that an index stays small whatever the text's length.
CREATE FUNCTION store.key(text) RETURNS uuid LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN md5($1)::uuid;

-- One row: what made the keys, and which predictor answers searches.
CREATE TABLE store.state (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    canonical_version integer NOT NULL,
    rdkit_version text NOT NULL,
    predictor_id integer,
    previous_predictor_id integer
);

-- Not partitioned: PostgreSQL cannot keep a key unique across ranges of ids.
CREATE TABLE store.polymers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    added timestamptz NOT NULL DEFAULT now(),
    sa_score real NOT NULL,
    heavy_atoms integer NOT NULL,
    is_copolymer boolean NOT NULL,
    is_hypothetical boolean NOT NULL,
    psmiles text NOT NULL,
    name text,
    elements text[] NOT NULL,
    groups text[] NOT NULL,
    backbone_groups text[] NOT NULL,
    screen bit varying NOT NULL
);
CREATE UNIQUE INDEX polymers_key ON store.polymers (store.key(psmiles));
CREATE INDEX ON store.polymers (id) WHERE NOT is_hypothetical;

-- Each way in which a user listed a polymer. The bulk tables do without foreign keys, whose
-- checks cost more than the rows: a polymer and all that refers to it are written together.
CREATE TABLE store.entries (
    polymer_id bigint NOT NULL,
    collection text NOT NULL,
    spelling text,  -- null when it is the canonical one
    name text,
    external_id text
);
CREATE UNIQUE INDEX entries_key ON store.entries (
    polymer_id, store.key(collection), store.key(spelling), store.key(name), store.key(external_id)
) NULLS NOT DISTINCT;
CREATE INDEX ON store.entries (collection);
CREATE INDEX ON store.entries (store.key(spelling)) WHERE spelling IS NOT NULL;
CREATE INDEX ON store.entries (store.key(lower(name))) WHERE name IS NOT NULL;

CREATE TABLE store.properties (
    position integer GENERATED ALWAYS AS IDENTITY,  -- the order of the columns of `candidates`
    key text PRIMARY KEY,
    definition jsonb NOT NULL
);

CREATE TABLE store.measurements (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    polymer_id bigint NOT NULL REFERENCES store.polymers,
    property text NOT NULL REFERENCES store.properties,
    value double precision NOT NULL,
    method text NOT NULL CHECK (method IN ('experiment', 'dft', 'md')),
    source text NOT NULL,
    terms text,
    for_training boolean NOT NULL,
    UNIQUE (polymer_id, property, method, source, value)
);

CREATE VIEW entries AS
SELECT polymer_id, collection, coalesce(spelling, psmiles) AS spelling, entries.name, external_id
FROM store.entries LEFT JOIN store.polymers ON id = polymer_id;
COMMENT ON VIEW entries IS 'Each way in which a polymer was listed in a loaded file';
COMMENT ON COLUMN entries.polymer_id IS 'The id in candidates';
COMMENT ON COLUMN entries.collection IS 'The collection that it was loaded into';
COMMENT ON COLUMN entries.spelling IS 'The structure as the file had it';
COMMENT ON COLUMN entries.name IS 'The name that the file gave it';
COMMENT ON COLUMN entries.external_id IS 'The id that the file gave it';

CREATE VIEW properties AS
SELECT key, definition ->> 'label' AS label, definition ->> 'unit' AS unit,
       definition ->> 'category' AS category
FROM store.properties ORDER BY position;
COMMENT ON VIEW properties IS 'Every property, whether or not it has a model';
COMMENT ON COLUMN properties.key IS 'Its column in candidates';
COMMENT ON COLUMN properties.label IS 'Its full name';
COMMENT ON COLUMN properties.unit IS 'The unit of all its stored values; 1 for none';
COMMENT ON COLUMN properties.category IS 'Its category, such as thermal';

-- The polymers that a user's own name stands for. If there is one, it outranks the dictionary.
CREATE FUNCTION store.named_by_user(query text) RETURNS bigint[] LANGUAGE sql STABLE
RETURN array(
    SELECT DISTINCT polymer_id FROM store.entries
    WHERE name IS NOT NULL AND store.key(lower(name)) = store.key(lower(btrim(query))) LIMIT 2
);

CREATE FUNCTION polymer_id(polymer text) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    bracketed text := regexp_replace(btrim(polymer), '\[\*\]|\*(?![]:])', '[*]', 'g');
    ids bigint[];
    meanings text;
BEGIN
    ids := array(SELECT id FROM store.polymers WHERE store.key(psmiles) = store.key(bracketed));
    IF ids = '{}' THEN
        ids := array(
            SELECT DISTINCT e.polymer_id FROM store.entries e
            WHERE spelling IS NOT NULL
              AND store.key(spelling) IN (store.key(btrim(polymer)), store.key(bracketed))
        );
    END IF;
    IF cardinality(ids) <> 1 THEN
        ids := store.named_by_user(polymer);
    END IF;
    IF cardinality(ids) <> 1 THEN
        ids := array(
            SELECT p.id FROM resolve_name(polymer) r
            JOIN store.polymers p ON store.key(p.psmiles) = store.key(r.psmiles)
            WHERE r.status = 'linked'
        );
    END IF;
    IF cardinality(ids) = 1 THEN
        RETURN ids[1];
    END IF;
    SELECT string_agg(cluster, '; ') INTO meanings
    FROM resolve_name(polymer) WHERE status = 'ambiguous';
    IF meanings IS NOT NULL THEN
        RAISE '"%" is ambiguous. It may mean: %', polymer, meanings;
    END IF;
    RAISE 'No single stored polymer has the name or PSMILES "%"', polymer USING HINT =
        'SQL knows a PSMILES in its canonical form, or as it was loaded. '
        '`polyscreen similar` takes any spelling, stored or not.';
END $$;
COMMENT ON FUNCTION polymer_id IS 'The id of the stored polymer with this name or PSMILES';
