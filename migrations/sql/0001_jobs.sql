CREATE TABLE store.jobs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('load', 'generate', 'refill')),
    description text NOT NULL,
    parameters json NOT NULL,
    queued boolean NOT NULL,  -- for the workers, rather than for the command that made it
    state text NOT NULL DEFAULT 'running'
        CHECK (state IN ('running', 'done', 'failed', 'cancelled')),
    error text,
    total bigint NOT NULL DEFAULT 0,
    added bigint NOT NULL DEFAULT 0,
    known bigint NOT NULL DEFAULT 0,
    rejected bigint NOT NULL DEFAULT 0,
    proposed bigint NOT NULL DEFAULT 0,  -- how far a generator has drawn
    created timestamptz NOT NULL DEFAULT now(),
    started timestamptz,
    progressed timestamptz
);

-- Work that remains. A chunk is deleted in the transaction that stores its results. A process
-- claims one by an advisory lock, which PostgreSQL frees if the process dies.
CREATE TABLE store.chunks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id integer NOT NULL REFERENCES store.jobs ON DELETE CASCADE,
    stage text NOT NULL CHECK (stage IN ('chemistry', 'models', 'finish')),
    attempts integer NOT NULL DEFAULT 0,
    payload json COMPRESSION lz4 NOT NULL
);
CREATE INDEX ON store.chunks (job_id, stage, id);

CREATE TABLE store.rejections (
    job_id integer NOT NULL REFERENCES store.jobs ON DELETE CASCADE,
    line bigint NOT NULL,
    input text NOT NULL,
    name text,
    external_id text,
    reason text NOT NULL
);
CREATE INDEX ON store.rejections (job_id, line);

-- The distinct polymers that an unfinished generator has made so far.
CREATE TABLE store.generated (
    job_id integer NOT NULL REFERENCES store.jobs ON DELETE CASCADE,
    polymer_id bigint NOT NULL,
    PRIMARY KEY (job_id, polymer_id)
);
