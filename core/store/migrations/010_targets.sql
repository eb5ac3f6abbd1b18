-- A model's section of a run file, as JSON, under the name that the analyst gave it. It holds no key.
CREATE TABLE targets (
    name  TEXT PRIMARY KEY,
    model TEXT NOT NULL
);

-- The calls that a run made, by the model that the server said had answered ('' if none) and by any doubt about the
-- reply. Tokens are summed over the `counted` calls, for which the server gave them.
CREATE TABLE usage (
    run     TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    model   TEXT NOT NULL,
    served  TEXT NOT NULL,
    doubt   TEXT NOT NULL,
    calls   INTEGER NOT NULL,
    counted INTEGER NOT NULL,
    read    INTEGER NOT NULL,
    written INTEGER NOT NULL,
    PRIMARY KEY (run, model, served, doubt)
) WITHOUT ROWID;

-- A model's reply to an earlier turn of a conversation, which all the variants of the last turn share. `place` is the
-- turn's index in the question's history.
CREATE TABLE earlier_replies (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    model    TEXT NOT NULL,
    question TEXT NOT NULL,
    place    INTEGER NOT NULL,
    reply    TEXT NOT NULL,
    PRIMARY KEY (run, model, question, place)
) WITHOUT ROWID;

-- The calls to a model that cannot be reached, with their messages as JSON, and each reply once it has been brought.
-- One that the run no longer wants is kept, since a file that is on its way may name it.
CREATE TABLE offline_calls (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    id       TEXT NOT NULL,
    model    TEXT NOT NULL,
    messages TEXT NOT NULL,
    reply    TEXT,
    wanted   INTEGER NOT NULL,
    PRIMARY KEY (run, id)
);
