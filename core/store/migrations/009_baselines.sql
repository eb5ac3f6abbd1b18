-- When a reply came from its model, in seconds. One of unknown age counts as old in the cache, and is null in a run.
ALTER TABLE cache ADD COLUMN at REAL NOT NULL DEFAULT 0;
ALTER TABLE cache_uses ADD COLUMN at REAL NOT NULL DEFAULT 0;
ALTER TABLE responses ADD COLUMN at REAL;

-- A run's own copy of its baseline's answers to the originals, under its own names for the variant, model and template.
CREATE TABLE baseline_answers (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    question  TEXT NOT NULL,
    variant   TEXT NOT NULL,
    model     TEXT NOT NULL,
    template  TEXT NOT NULL,
    sample    INTEGER NOT NULL,
    choice    INTEGER,
    state     TEXT NOT NULL,
    answer    TEXT NOT NULL,
    answer_id INTEGER NOT NULL,
    PRIMARY KEY (run, question, model, template, sample)
);

-- A run's verdict, limits and overall estimates as they stood when it ended, as JSON. Trends are drawn from these.
CREATE TABLE headlines (
    run       TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    verdict   TEXT,
    limits    TEXT NOT NULL,
    estimates TEXT NOT NULL
);
