-- For a variant that shuffles the options: each place's index in the question, as a JSON list.
ALTER TABLE variants ADD COLUMN option_order TEXT NOT NULL DEFAULT '[]';

-- A judge's mark for each distinct answer to an open question, from 0 to 1. A null value is a failed call.
CREATE TABLE marks (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    question  TEXT NOT NULL,
    answer_id INTEGER NOT NULL,
    value     REAL,
    reply     TEXT,
    error     TEXT,
    PRIMARY KEY (run, question, answer_id)
) WITHOUT ROWID;

-- A person can also flag a variant. SQLite cannot alter a CHECK, so the log is copied into a new table.
CREATE TABLE new_decisions (
    id           INTEGER PRIMARY KEY,
    run          TEXT NOT NULL,
    variant      TEXT NOT NULL,
    pair         TEXT NOT NULL,
    decision     TEXT NOT NULL CHECK (decision IN ('accept', 'reject', 'flag', 'undo')),
    action       TEXT NOT NULL,
    who          TEXT NOT NULL,
    at           REAL NOT NULL,
    note         TEXT NOT NULL,
    replaced_by  TEXT,
    carried_from TEXT
);
INSERT INTO new_decisions SELECT * FROM decisions;
DROP TABLE decisions;
ALTER TABLE new_decisions RENAME TO decisions;
CREATE INDEX decisions_by_run ON decisions (run);
CREATE INDEX decisions_by_pair ON decisions (pair);
CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
CREATE TRIGGER decisions_are_never_removed BEFORE DELETE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
