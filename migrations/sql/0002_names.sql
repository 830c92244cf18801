CREATE TABLE store.name_clusters (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    label text NOT NULL,
    unit text,  -- the monomer's unit as written
    psmiles text  -- canonical; the polymer need not be stored
);

CREATE TABLE store.names (
    name text NOT NULL,
    cluster_id bigint NOT NULL REFERENCES store.name_clusters
);
CREATE INDEX ON store.names (lower(name));

CREATE FUNCTION resolve_name(query text)
RETURNS TABLE (cluster text, status text, psmiles text, unit text) LANGUAGE sql STABLE AS $$
    SELECT label, CASE WHEN count(*) OVER () = 1 THEN 'linked' ELSE 'ambiguous' END, psmiles, unit
    FROM store.name_clusters
    WHERE id IN (SELECT cluster_id FROM store.names WHERE lower(name) = lower(btrim(query)))
$$;
