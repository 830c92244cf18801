-- One row. `version` changes with every write, so that a process can keep the names in memory.
CREATE TABLE store.name_state (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    version uuid NOT NULL DEFAULT gen_random_uuid(),
    rules_digest text NOT NULL DEFAULT ''
);
INSERT INTO store.name_state DEFAULT VALUES;

-- Copies of polyscreen/names/rules.py and vocabulary.py, so that SQL reads names as Python does.
CREATE TABLE store.name_rules (
    stage text,
    position integer,
    pattern text NOT NULL,
    replacement text NOT NULL,
    form text NOT NULL,
    PRIMARY KEY (stage, position)
);
CREATE TABLE store.name_words (word text PRIMARY KEY);

-- The user's own scorer, kept here so that every worker has it.
CREATE TABLE store.name_model (file text PRIMARY KEY, content bytea NOT NULL);

-- Never deleted, so an id always leads to its names: directly, or through `merged_into`.
CREATE TABLE store.name_clusters (
    id bigint PRIMARY KEY,
    label text NOT NULL,
    kind text NOT NULL,
    source text NOT NULL,  -- the dictionary that defined it, or ''
    parent_id bigint REFERENCES store.name_clusters DEFERRABLE INITIALLY DEFERRED,
    form text NOT NULL,
    psmiles text,  -- canonical; the polymer need not be stored
    unit text,  -- the monomer's unit as written
    derivation text,
    merged_into bigint REFERENCES store.name_clusters DEFERRABLE INITIALLY DEFERRED,
    decided boolean NOT NULL,
    added timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON store.name_clusters (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ON store.name_clusters (store.key(psmiles));

CREATE TABLE store.names (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    spelling text NOT NULL,
    key text NOT NULL,
    form text NOT NULL,
    method text NOT NULL,
    cluster_ids bigint[] NOT NULL,  -- several if the name is ambiguous
    cluster_id bigint GENERATED ALWAYS AS
        (CASE WHEN cardinality(cluster_ids) = 1 THEN cluster_ids[1] END) STORED
        REFERENCES store.name_clusters DEFERRABLE INITIALLY DEFERRED,
    mentions integer NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX ON store.names (store.key(name));
CREATE INDEX ON store.names (store.key(spelling));
CREATE INDEX ON store.names (store.key(key));
CREATE INDEX ON store.names (cluster_id);

CREATE TABLE store.name_decisions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    description text NOT NULL,
    made timestamptz NOT NULL DEFAULT now(),
    undone timestamptz,
    cluster_ids bigint[] NOT NULL,  -- those it touched
    last_name_id bigint NOT NULL,
    before jsonb NOT NULL  -- the rows that it changed
);

CREATE TABLE store.name_reviews (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cluster_id bigint NOT NULL REFERENCES store.name_clusters,
    suggested_id bigint NOT NULL REFERENCES store.name_clusters,
    score real NOT NULL,
    decision_id bigint REFERENCES store.name_decisions
);
CREATE UNIQUE INDEX ON store.name_reviews
    (least(cluster_id, suggested_id), greatest(cluster_id, suggested_id));

CREATE VIEW name_clusters AS
SELECT c.id, c.label, c.kind, c.parent_id, c.psmiles, p.id AS polymer_id, c.derivation,
       n.names, n.mentions
FROM store.name_clusters c
JOIN (SELECT cluster_id, count(*) AS names, sum(mentions) AS mentions
      FROM store.names GROUP BY cluster_id) n ON n.cluster_id = c.id
LEFT JOIN store.polymers p ON store.key(p.psmiles) = store.key(c.psmiles);
COMMENT ON VIEW name_clusters IS 'Each polymer, class, copolymer or blend that has names';
COMMENT ON COLUMN name_clusters.id IS 'Never changed or reused';
COMMENT ON COLUMN name_clusters.label IS 'Its most often mentioned name';
COMMENT ON COLUMN name_clusters.kind IS 'homopolymer, class, copolymer or blend';
COMMENT ON COLUMN name_clusters.parent_id IS 'For a stereo form or a grade, the plain polymer';
COMMENT ON COLUMN name_clusters.psmiles IS 'Its canonical structure, if known';
COMMENT ON COLUMN name_clusters.polymer_id IS 'The id in candidates, if that structure is stored';
COMMENT ON COLUMN name_clusters.derivation IS 'Where the structure came from';
COMMENT ON COLUMN name_clusters.names IS 'How many names it has';
COMMENT ON COLUMN name_clusters.mentions IS 'How often the stored papers use them';

CREATE VIEW names AS
SELECT n.id, n.name, n.cluster_id, c.label AS cluster, n.method, n.mentions
FROM store.names n LEFT JOIN store.name_clusters c ON c.id = n.cluster_id;
COMMENT ON VIEW names IS 'Every name that has been met';
COMMENT ON COLUMN names.id IS 'Never changed or reused';
COMMENT ON COLUMN names.name IS 'As it was written';
COMMENT ON COLUMN names.cluster_id IS 'The id in name_clusters; null if the name is ambiguous';
COMMENT ON COLUMN names.cluster IS 'That cluster''s label';
COMMENT ON COLUMN names.method IS
    'How it was placed: dictionary, spelling, misspelling, structure, form, new or user';
COMMENT ON COLUMN names.mentions IS 'How often the stored papers use it';

CREATE VIEW name_reviews AS
SELECT r.id, c.label AS name, s.label AS suggestion, round(r.score::numeric, 2)::real AS score,
       s.psmiles
FROM store.name_reviews r
JOIN store.name_clusters c ON c.id = r.cluster_id AND c.merged_into IS NULL
JOIN store.name_clusters first ON first.id = r.suggested_id
JOIN store.name_clusters s ON s.id = coalesce(first.merged_into, first.id)
WHERE r.decision_id IS NULL AND s.id <> c.id;
COMMENT ON VIEW name_reviews IS 'Doubtful links that wait for `polyscreen names review`';
COMMENT ON COLUMN name_reviews.id IS 'What --accept and --reject take';
COMMENT ON COLUMN name_reviews.name IS 'The doubtful name';
COMMENT ON COLUMN name_reviews.suggestion IS 'The cluster that it may belong to';
COMMENT ON COLUMN name_reviews.score IS 'The estimated chance that they are one polymer, 0 to 1';
COMMENT ON COLUMN name_reviews.psmiles IS 'The structure of the suggestion';

CREATE VIEW name_decisions AS SELECT id, description, made, undone FROM store.name_decisions;
COMMENT ON VIEW name_decisions IS 'Every merge, split and review by a user';
COMMENT ON COLUMN name_decisions.id IS 'What `polyscreen names undo` takes';
COMMENT ON COLUMN name_decisions.description IS 'What was decided';
COMMENT ON COLUMN name_decisions.made IS 'When';
COMMENT ON COLUMN name_decisions.undone IS 'When it was taken back, if it was';

CREATE FUNCTION store.rewrite_name(stage text, INOUT name text, INOUT form text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    rule store.name_rules;
BEGIN
    FOR rule IN SELECT * FROM store.name_rules r WHERE r.stage = $1 ORDER BY position LOOP
        IF name ~ rule.pattern THEN
            name := regexp_replace(name, rule.pattern, rule.replacement, 'g');
            form := btrim(form || ' ' || rule.form);
        END IF;
    END LOOP;
END $$;

-- The same steps as read_name() in polyscreen/names/reading.py.
CREATE FUNCTION store.read_name(name text, OUT spelling text, OUT key text, OUT form text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    SELECT * INTO name, form FROM store.rewrite_name('tidy', normalize(name, NFKC), '');
    IF name ~ (SELECT pattern FROM store.name_rules WHERE stage = 'not_a_code') THEN
        spelling := (store.rewrite_name('spelling', lower(name), '')).name;
        key := (store.rewrite_name('roots', spelling, '')).name;
        key := (store.rewrite_name('endings', key, '')).name;
    ELSE
        spelling := upper((store.rewrite_name('code', name, '')).name);
        key := spelling;
    END IF;
END $$;

-- Whether every letter belongs to a known word.
CREATE FUNCTION store.is_chemical(spelling text) RETURNS boolean LANGUAGE sql STABLE AS $$
    WITH RECURSIVE rest(letters) AS (
        SELECT regexp_replace(spelling, '<.>|[^[:alpha:]]', ' ', 'g')
        UNION
        SELECT substr(letters, size + 1) FROM rest, generate_series(1, length(letters)) size
        WHERE left(letters, size) = ' '
           OR (SELECT true FROM store.name_words WHERE word = left(letters, size))
    )
    SELECT EXISTS (SELECT FROM rest WHERE letters = '')
$$;

-- The one cluster that a misspelled name is one slip away from, as in polyscreen/names/lexicon.py.
CREATE FUNCTION store.corrected_name(spelling text) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    WITH cuts AS (
        SELECT left($1, at) AS head, substr($1, at + 1) AS tail
        FROM generate_series(0, length($1)) at
        WHERE length($1) BETWEEN 9 AND 60 AND $1 ~ '[a-z]' AND NOT store.is_chemical($1)
    ), letters AS (
        SELECT chr(code) AS letter FROM generate_series(ascii('a'), ascii('z')) code
    ), meant AS MATERIALIZED (
        SELECT spelling, cluster_ids FROM store.names
        WHERE form = '' AND store.key(spelling) = ANY (array(
            SELECT store.key(head || letter || tail) FROM cuts, letters
            UNION ALL
            SELECT store.key(head || substr(tail, 2)) FROM cuts WHERE tail ~ '^[a-z]'
            UNION ALL
            SELECT store.key(head || reverse(left(tail, 2)) || substr(tail, 3))
            FROM cuts WHERE tail ~ '^[a-z]{2}'
            UNION ALL
            SELECT store.key(head || letter || substr(tail, 2))
            FROM cuts, letters WHERE tail ~ '^[a-z]...'
        ))
    )
    SELECT array_agg(DISTINCT id) FROM meant, unnest(cluster_ids) id
    WHERE store.is_chemical(meant.spelling) HAVING count(DISTINCT id) = 1
$$;

CREATE FUNCTION store.matching_clusters(spelling text, key text, form text) RETURNS bigint[]
LANGUAGE sql STABLE RETURN coalesce(
    (SELECT array_agg(DISTINCT id_) FROM store.names n, unnest(cluster_ids) id_
     WHERE store.key(n.spelling) = store.key($1) AND n.form = $3),
    (SELECT array_agg(DISTINCT id_) FROM store.names n, unnest(cluster_ids) id_
     WHERE store.key(n.key) = store.key($2) AND n.form = $3)
);

CREATE FUNCTION resolve_name(query text) RETURNS TABLE (
    cluster text, status text, psmiles text, polymer_id bigint, cluster_id bigint, kind text
) LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
    ids bigint[];
    is_new boolean;
    asked record;
BEGIN
    SELECT cluster_ids, method IN ('new', 'form') INTO ids, is_new FROM store.names
    WHERE store.key(name) = store.key(btrim(regexp_replace(query, '\s+', ' ', 'g')));
    IF ids IS NULL AND length(query) <= 1000 THEN
        SELECT * INTO asked FROM store.read_name(query);
        ids := store.matching_clusters(asked.spelling, asked.key, asked.form);
        IF ids IS NULL THEN
            ids := coalesce(
                store.matching_clusters(asked.spelling, asked.key, ''),
                store.corrected_name(asked.spelling)
            );
            -- A form that has no cluster yet is answered by its parent.
            ids := coalesce((
                SELECT ARRAY[coalesce(child.merged_into, child.id)]
                FROM store.name_clusters parent JOIN store.name_clusters child
                    ON child.parent_id = coalesce(parent.parent_id, parent.id)
                WHERE ARRAY[parent.id] = ids AND parent.id = ids[1] AND child.form = asked.form
                ORDER BY child.id LIMIT 1
            ), ids);
        END IF;
    END IF;
    RETURN QUERY
        SELECT c.label,
               CASE WHEN cardinality(ids) > 1 THEN 'ambiguous'
                    WHEN is_new AND c.psmiles IS NULL AND coalesce(parent.source, c.source) = ''
                    THEN 'unknown' ELSE 'linked' END,
               c.psmiles, p.id, c.id, c.kind
        FROM store.name_clusters c
        LEFT JOIN store.name_clusters parent ON parent.id = c.parent_id
        LEFT JOIN store.polymers p ON store.key(p.psmiles) = store.key(c.psmiles)
        WHERE c.id = ANY (ids) ORDER BY c.id;
    IF NOT FOUND THEN
        status := 'unknown';
        RETURN NEXT;
    END IF;
END $$;
COMMENT ON FUNCTION resolve_name IS
    'The cluster of a name in any spelling. The status is linked, ambiguous (with one row for '
    'each candidate) or unknown';
