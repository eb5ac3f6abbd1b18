-- The one model that a variant was made for, or '' for all.
ALTER TABLE variants ADD COLUMN model TEXT NOT NULL DEFAULT '';

-- Where a defence made the calls: the prompt and reply of each, as JSON.
ALTER TABLE responses ADD COLUMN trace TEXT;

-- Each call of a search. `margin` is how firmly the original answer stood, and is null for a failed call. A wording that
-- changed the answer is also stored as a variant, for review.
CREATE TABLE tries (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    model    TEXT NOT NULL,
    question TEXT NOT NULL,
    arm      TEXT NOT NULL,
    number   INTEGER NOT NULL,
    variant  TEXT NOT NULL,
    edits    INTEGER NOT NULL,
    prompt   TEXT NOT NULL,
    reply    TEXT NOT NULL,
    margin   REAL,
    flipped  INTEGER NOT NULL,
    PRIMARY KEY (run, model, question, arm, number)
);
