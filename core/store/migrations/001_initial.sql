-- What the analyst keeps between runs. A question is stored as its JSON, so that it can gain fields.
CREATE TABLE question_sets (
    name      TEXT PRIMARY KEY,
    source    TEXT NOT NULL,
    saved     REAL NOT NULL,
    questions TEXT NOT NULL
);

CREATE TABLE templates (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

-- A run owns copies of its spec, templates and questions, so nothing edited later can change it.
CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    spec       TEXT NOT NULL,
    templates  TEXT NOT NULL,
    warnings   TEXT NOT NULL,
    provenance TEXT NOT NULL DEFAULT '{}',
    status     TEXT NOT NULL,
    message    TEXT,
    progress   TEXT,
    stopping   INTEGER NOT NULL DEFAULT 0,
    created    REAL NOT NULL,
    updated    REAL NOT NULL
);

CREATE TABLE questions (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    id       TEXT NOT NULL,
    position INTEGER NOT NULL,
    question TEXT NOT NULL,
    PRIMARY KEY (run, id)
);

-- Work finished for a question, even if it left no rows: "variants:typo", "scores:judge".
CREATE TABLE steps (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    step     TEXT NOT NULL,
    question TEXT NOT NULL,
    PRIMARY KEY (run, step, question)
) WITHOUT ROWID;

CREATE TABLE variants (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    id        TEXT NOT NULL,
    question  TEXT NOT NULL,
    type      TEXT NOT NULL,
    number    INTEGER NOT NULL,
    text      TEXT NOT NULL,
    context   TEXT,
    generator TEXT NOT NULL,
    status    TEXT NOT NULL,
    checks    TEXT NOT NULL,
    PRIMARY KEY (run, id)
);
CREATE INDEX variants_by_question ON variants (run, question);

-- Every analysis reads these same rows. `turn` is for conversations and `choice` for questions with options.
CREATE TABLE responses (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    variant   TEXT NOT NULL,
    model     TEXT NOT NULL,
    template  TEXT NOT NULL,
    sample    INTEGER NOT NULL,
    turn      INTEGER NOT NULL DEFAULT 0,
    key       TEXT NOT NULL,  -- a hash of everything that could change the reply
    prompt    TEXT NOT NULL,
    reply     TEXT NOT NULL,
    answer    TEXT NOT NULL,  -- the part of the reply that is compared
    answer_id INTEGER NOT NULL,
    choice    INTEGER,
    state     TEXT NOT NULL,
    error     TEXT,
    PRIMARY KEY (run, variant, model, template, sample, turn)
);

-- One row for each distinct pair of unequal answers to a question, with first < second. A null value is a failed call.
CREATE TABLE similarities (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    scorer   TEXT NOT NULL,
    question TEXT NOT NULL,
    first    INTEGER NOT NULL,
    second   INTEGER NOT NULL,
    value    REAL,
    reply    TEXT,
    error    TEXT,
    PRIMARY KEY (run, scorer, question, first, second)
) WITHOUT ROWID;
