-- The declared outcome of each distinct answer, with what a judge wrote. A null outcome is a failed call.
CREATE TABLE outcomes (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    question  TEXT NOT NULL,
    answer_id INTEGER NOT NULL,
    outcome   TEXT,
    reply     TEXT,
    error     TEXT,
    PRIMARY KEY (run, question, answer_id)
) WITHOUT ROWID;

-- Whether the judge read a choice that the rules could not.
ALTER TABLE responses ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;

-- A run keeps the rule that made its flips: the judge if it was among the scorers, and else the embedder.
UPDATE runs SET spec = json_set(
    spec,
    '$.flips_by',
    iif(EXISTS (SELECT 1 FROM json_each(spec, '$.scorers') WHERE value = 'judge'), 'judge', 'embedding')
);
