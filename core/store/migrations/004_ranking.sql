-- A judge's verdict on two answers in one order. `outcome` is 1 if the model shown first won, and 0.5 for a tie. A null
-- one is a failed call if there is an error, and otherwise an unreadable reply. Equal answers tie with a null reply.
CREATE TABLE verdicts (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    question TEXT NOT NULL,
    variant  TEXT NOT NULL,
    turn     INTEGER NOT NULL,
    template TEXT NOT NULL,
    sample   INTEGER NOT NULL,
    first    TEXT NOT NULL,
    second   TEXT NOT NULL,
    outcome  REAL,
    reply    TEXT,
    error    TEXT,
    PRIMARY KEY (run, question, variant, turn, template, sample, first, second)
);

-- Verdicts that the analyst already had, as they were given.
CREATE TABLE verdict_files (
    run  TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);
