-- A preview makes variants of a few questions, calls no audited model, and is not listed among the runs.
ALTER TABLE runs ADD COLUMN preview INTEGER NOT NULL DEFAULT 0;

-- Why a question has no accepted variant of a type, and whether the generator's call is to be tried again.
ALTER TABLE steps ADD COLUMN note TEXT;
ALTER TABLE steps ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;

CREATE TABLE custom_types (
    name  TEXT PRIMARY KEY,
    guide TEXT NOT NULL
);

-- The review log. It outlives its run, so that decisions carry over, and holds a hash of the texts and not the texts.
CREATE TABLE decisions (
    id           INTEGER PRIMARY KEY,
    run          TEXT NOT NULL,
    variant      TEXT NOT NULL,
    pair         TEXT NOT NULL,
    decision     TEXT NOT NULL CHECK (decision IN ('accept', 'reject', 'undo')),
    action       TEXT NOT NULL,  -- shared by the rows of one edit or bulk decision; an undo repeats the one it undoes
    who          TEXT NOT NULL,
    at           REAL NOT NULL,
    note         TEXT NOT NULL,
    replaced_by  TEXT,           -- the variant that an edit made
    carried_from TEXT            -- the run in which it was first made
);
CREATE INDEX decisions_by_run ON decisions (run);
CREATE INDEX decisions_by_pair ON decisions (pair);
CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
CREATE TRIGGER decisions_are_never_removed BEFORE DELETE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
