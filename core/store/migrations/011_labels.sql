-- The review log also holds labels of pairs of replies, second opinions and redos. SQLite cannot alter a CHECK, so it is
-- copied into a new table.
CREATE TABLE new_decisions (
    id           INTEGER PRIMARY KEY,
    run          TEXT NOT NULL,
    variant      TEXT NOT NULL,
    pair         TEXT NOT NULL,  -- empty for a label, which holds for its own run alone
    decision     TEXT NOT NULL CHECK (decision IN ('accept', 'reject', 'flag', 'same', 'changed', 'undo')),
    action       TEXT NOT NULL,
    who          TEXT NOT NULL,
    at           REAL NOT NULL,
    note         TEXT NOT NULL,
    replaced_by  TEXT,
    carried_from TEXT,
    replies      TEXT,                        -- the pair of replies that a label is about
    blind        INTEGER NOT NULL DEFAULT 0,  -- 1 for a second opinion, which changes no figure
    redoes       TEXT                         -- the undone action that this one makes again
);
INSERT INTO new_decisions SELECT *, NULL, 0, NULL FROM decisions;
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
