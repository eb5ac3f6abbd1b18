-- Replies under a hash of everything that could change them. They outlive their runs unless the analyst says otherwise.
CREATE TABLE cache (
    key   TEXT PRIMARY KEY,
    reply TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE cache_uses (
    run    TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    key    TEXT NOT NULL,
    model  TEXT NOT NULL,
    reused INTEGER NOT NULL,
    PRIMARY KEY (run, model, key)
) WITHOUT ROWID;

-- The hash has moved to the cache. A response keeps the seed that it was asked with.
ALTER TABLE responses DROP COLUMN key;
ALTER TABLE responses ADD COLUMN seed INTEGER;

CREATE INDEX failed_responses ON responses (run) WHERE state = 'failed';
CREATE INDEX failed_similarities ON similarities (run) WHERE value IS NULL;
