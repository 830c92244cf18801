-- Each model has a table of its own, `fingerprints_<id>` or `predictions_<id>`, made when it is
-- registered and partitioned by polymer id. The views on them are made when it is activated.
CREATE TABLE store.models (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest text NOT NULL UNIQUE,
    name text NOT NULL,
    encoder_id integer REFERENCES store.models,  -- null for an encoder
    details jsonb NOT NULL,
    added timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE store.state
    ADD FOREIGN KEY (predictor_id) REFERENCES store.models,
    ADD FOREIGN KEY (previous_predictor_id) REFERENCES store.models ON DELETE SET NULL;

-- Workers share no disk, so they get their models from here.
CREATE TABLE store.model_files (
    model_id integer NOT NULL REFERENCES store.models ON DELETE CASCADE,
    name text NOT NULL,
    content bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (model_id, name)
);

CREATE FUNCTION store.active_encoder() RETURNS integer LANGUAGE sql STABLE
RETURN (SELECT encoder_id FROM store.models JOIN store.state ON id = predictor_id);

CREATE FUNCTION store.partition_size() RETURNS bigint LANGUAGE sql IMMUTABLE RETURN 5000000;

-- Makes room for these ids. Attaching, unlike CREATE ... PARTITION OF, does not wait for searches.
CREATE FUNCTION store.add_partitions(parent text, ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    part bigint;
    child text;
BEGIN
    FOR part IN SELECT DISTINCT id / store.partition_size() FROM unnest(ids) id ORDER BY 1 LOOP
        child := parent || '_' || part;
        CONTINUE WHEN to_regclass('store.' || child) IS NOT NULL;
        PERFORM pg_advisory_xact_lock(hashtext('polyscreen'), hashtext(child));
        CONTINUE WHEN EXISTS (
            SELECT FROM pg_tables WHERE schemaname = 'store' AND tablename = child
        );
        EXECUTE format('CREATE TABLE store.%I (LIKE store.%I INCLUDING ALL)', child, parent);
        EXECUTE format(
            'ALTER TABLE store.%I ATTACH PARTITION store.%I FOR VALUES FROM (%s) TO (%s)',
            parent, child, part * store.partition_size(), (part + 1) * store.partition_size()
        );
    END LOOP;
END $$;
