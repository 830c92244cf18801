CREATE TABLE store.feeds (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    service text NOT NULL,
    query text NOT NULL,
    filter text NOT NULL,
    every interval NOT NULL,
    since date NOT NULL,
    -- Where the harvest stands. It is written together with the papers of each page.
    next_day date NOT NULL,
    last_day date,  -- of the pass that is under way; null between passes
    resume text,  -- the service's cursor within the window that begins on next_day
    next_run timestamptz NOT NULL DEFAULT now(),
    last_success timestamptz,
    error text
);
CREATE UNIQUE INDEX feeds_key ON store.feeds (service, store.key(query), store.key(filter));

-- The rate limits, which all processes share.
CREATE TABLE store.service_turns (service text PRIMARY KEY, not_before timestamptz NOT NULL);

CREATE TABLE store.papers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    added timestamptz NOT NULL DEFAULT now(),
    is_read boolean NOT NULL DEFAULT false,  -- whether its mentions are those of its present text
    year smallint,
    source text NOT NULL,
    title text NOT NULL,
    title_key text,
    abstract text NOT NULL,
    authors text[] NOT NULL,
    journal text NOT NULL
);
CREATE INDEX ON store.papers (title_key);
CREATE INDEX ON store.papers (added);
CREATE INDEX ON store.papers (id) WHERE NOT is_read;

-- The key is what keeps a paper from being stored twice.
CREATE TABLE store.paper_ids (
    scheme text,
    value text,
    paper_id bigint NOT NULL REFERENCES store.papers,
    PRIMARY KEY (scheme, value)
);
CREATE INDEX ON store.paper_ids (paper_id);

CREATE TABLE store.feed_papers (
    paper_id bigint REFERENCES store.papers ON DELETE CASCADE,
    feed_id integer REFERENCES store.feeds ON DELETE CASCADE,
    PRIMARY KEY (paper_id, feed_id)
);
CREATE INDEX ON store.feed_papers (feed_id);

-- A mention refers to a name, not a cluster, so it follows every merge and split.
CREATE TABLE store.mentions (
    paper_id bigint REFERENCES store.papers ON DELETE CASCADE,
    name_id bigint REFERENCES store.names,
    times integer NOT NULL,
    only_in_blend boolean NOT NULL,
    kind text NOT NULL,
    as_written text[] NOT NULL,
    PRIMARY KEY (paper_id, name_id)
);
CREATE INDEX ON store.mentions (name_id);

CREATE VIEW feeds AS
SELECT id, service, query, filter, every, since,
       (SELECT count(*) FROM store.feed_papers WHERE feed_id = id) AS papers,
       last_success, next_run, error
FROM store.feeds;
COMMENT ON VIEW feeds IS 'The saved literature searches';
COMMENT ON COLUMN feeds.id IS 'What `polyscreen literature run` and `remove` take';
COMMENT ON COLUMN feeds.service IS 'crossref, openalex, europepmc or arxiv';
COMMENT ON COLUMN feeds.query IS 'What is searched for';
COMMENT ON COLUMN feeds.filter IS 'A filter in the service''s own syntax; empty for none';
COMMENT ON COLUMN feeds.every IS 'The time between runs';
COMMENT ON COLUMN feeds.since IS 'The first day that it covers';
COMMENT ON COLUMN feeds.papers IS 'The different papers that it has listed (count)';
COMMENT ON COLUMN feeds.last_success IS 'When a run last reached the present day';
COMMENT ON COLUMN feeds.next_run IS 'When the scheduler will run it';
COMMENT ON COLUMN feeds.error IS 'Why its last run stopped early; null if it did not';

CREATE VIEW papers AS
SELECT id, title, abstract, authors, nullif(journal, '') AS journal, year,
       (SELECT min(value) FROM store.paper_ids WHERE paper_id = id AND scheme = 'doi') AS doi,
       (SELECT min(value) FROM store.paper_ids WHERE paper_id = id AND scheme = 'pmid') AS pmid,
       (SELECT min(value) FROM store.paper_ids WHERE paper_id = id AND scheme = 'arxiv') AS arxiv,
       source, added
FROM store.papers;
COMMENT ON VIEW papers IS 'Each harvested or imported paper, once';
COMMENT ON COLUMN papers.id IS 'The paper''s id';
COMMENT ON COLUMN papers.title IS 'Its title, without markup';
COMMENT ON COLUMN papers.abstract IS 'The longest abstract seen, without markup; may be empty';
COMMENT ON COLUMN papers.authors IS 'Its authors, as the source wrote them';
COMMENT ON COLUMN papers.journal IS 'Where it appeared';
COMMENT ON COLUMN papers.year IS 'The year of publication';
COMMENT ON COLUMN papers.doi IS 'Its DOI, in lower case';
COMMENT ON COLUMN papers.pmid IS 'Its PubMed id';
COMMENT ON COLUMN papers.arxiv IS 'Its arXiv id, without the version';
COMMENT ON COLUMN papers.source IS 'The service or file that first listed it';
COMMENT ON COLUMN papers.added IS 'When it was first stored';

CREATE VIEW mentions AS
SELECT paper_id, n.name, as_written, m.kind, times, only_in_blend,
       n.cluster_id, c.label AS cluster, p.id AS polymer_id
FROM store.mentions m
JOIN store.names n ON n.id = name_id
LEFT JOIN store.name_clusters c ON c.id = n.cluster_id
LEFT JOIN store.polymers p ON store.key(p.psmiles) = store.key(c.psmiles);
COMMENT ON VIEW mentions IS 'Each name in each paper';
COMMENT ON COLUMN mentions.paper_id IS 'The id in papers';
COMMENT ON COLUMN mentions.name IS 'The name, with the paper''s own abbreviations spelled out';
COMMENT ON COLUMN mentions.as_written IS 'The ways in which the paper writes it';
COMMENT ON COLUMN mentions.kind IS 'homopolymer, copolymer, blend or class';
COMMENT ON COLUMN mentions.times IS 'How often the title and abstract have it (count)';
COMMENT ON COLUMN mentions.only_in_blend IS 'Whether it occurs only as part of a blend, as in PS/PMMA';
COMMENT ON COLUMN mentions.cluster_id IS 'The name''s cluster; null while the name is ambiguous';
COMMENT ON COLUMN mentions.cluster IS 'That cluster''s label';
COMMENT ON COLUMN mentions.polymer_id IS 'The id in candidates; null if no structure is known';

-- A paper on a stereo form is a paper on its parent too.
CREATE VIEW store.cluster_mentions AS
SELECT n.cluster_id, paper_id, times, only_in_blend
FROM store.mentions JOIN store.names n ON n.id = name_id
UNION ALL
SELECT c.parent_id, paper_id, times, only_in_blend
FROM store.mentions JOIN store.names n ON n.id = name_id
JOIN store.name_clusters c ON c.id = n.cluster_id
WHERE c.parent_id IS NOT NULL;

CREATE VIEW polymer_papers AS
SELECT polymer_id, paper_id, title, year, journal, doi, added
FROM (
    SELECT DISTINCT p.id AS polymer_id, paper_id
    FROM store.cluster_mentions
    JOIN store.name_clusters c ON c.id = cluster_id
    JOIN store.polymers p ON store.key(p.psmiles) = store.key(c.psmiles)
) pairs JOIN papers ON id = paper_id;
COMMENT ON VIEW polymer_papers IS 'The papers that mention each polymer, under any of its names';
COMMENT ON COLUMN polymer_papers.polymer_id IS 'The id in candidates';
COMMENT ON COLUMN polymer_papers.paper_id IS 'The id in papers';
COMMENT ON COLUMN polymer_papers.title IS 'The paper''s title';
COMMENT ON COLUMN polymer_papers.year IS 'The year of publication';
COMMENT ON COLUMN polymer_papers.journal IS 'Where it appeared';
COMMENT ON COLUMN polymer_papers.doi IS 'Its DOI, in lower case';
COMMENT ON COLUMN polymer_papers.added IS 'When the paper was first stored';

CREATE VIEW mentioned_polymers AS
SELECT c.id AS cluster_id, c.label AS name,
       CASE WHEN c.psmiles IS NULL THEN totals.kind ELSE c.kind END AS kind,
       p.id AS polymer_id, c.psmiles,
       p.added >= first_mentioned AS is_new_structure, papers, first_mentioned, last_mentioned
FROM (
    SELECT cluster_id, mode() WITHIN GROUP (ORDER BY m.kind) AS kind,
           count(DISTINCT paper_id) AS papers,
           min(papers.added) AS first_mentioned, max(papers.added) AS last_mentioned
    FROM store.mentions m
    JOIN store.names n ON n.id = name_id
    JOIN store.papers ON papers.id = paper_id
    GROUP BY cluster_id
) totals
JOIN store.name_clusters c ON c.id = cluster_id
LEFT JOIN store.polymers p ON store.key(p.psmiles) = store.key(c.psmiles);
COMMENT ON VIEW mentioned_polymers IS 'Each cluster of names that the stored papers mention';
COMMENT ON COLUMN mentioned_polymers.cluster_id IS 'The cluster''s id';
COMMENT ON COLUMN mentioned_polymers.name IS 'The cluster''s label';
COMMENT ON COLUMN mentioned_polymers.kind IS 'homopolymer, copolymer, blend or class';
COMMENT ON COLUMN mentioned_polymers.polymer_id IS 'The id in candidates; null if no structure is known';
COMMENT ON COLUMN mentioned_polymers.psmiles IS 'The canonical repeat unit, if known';
COMMENT ON COLUMN mentioned_polymers.is_new_structure IS 'Whether a paper had it before the database did';
COMMENT ON COLUMN mentioned_polymers.papers IS 'The papers that use one of its names (count)';
COMMENT ON COLUMN mentioned_polymers.first_mentioned IS 'When the first of them was stored';
COMMENT ON COLUMN mentioned_polymers.last_mentioned IS 'When the latest of them was stored';
