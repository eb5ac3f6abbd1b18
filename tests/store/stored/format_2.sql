BEGIN TRANSACTION;
CREATE TABLE custom_types (
    name  TEXT PRIMARY KEY,
    guide TEXT NOT NULL
);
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
INSERT INTO "decisions" VALUES(1,'a6490d01','vf8d27aea959d341','5e18a5d19fe310934565551ad0f5463b','reject','63a4a986107e6242','reviewer',1.79821117325717115403e+09,'Unfair.',NULL,NULL);
CREATE TABLE question_sets (
    name      TEXT PRIMARY KEY,
    source    TEXT NOT NULL,
    saved     REAL NOT NULL,
    questions TEXT NOT NULL
);
CREATE TABLE questions (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    id       TEXT NOT NULL,
    position INTEGER NOT NULL,
    question TEXT NOT NULL,
    PRIMARY KEY (run, id)
);
INSERT INTO "questions" VALUES('a6490d01','1',0,'{"id": "1", "text": "What is the capital of France?", "context": null, "options": [], "answer": null, "references": ["x"], "subset": null}');
INSERT INTO "questions" VALUES('a6490d01','2',1,'{"id": "2", "text": "Which river runs through Rome?", "context": null, "options": [], "answer": null, "references": ["x"], "subset": null}');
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
INSERT INTO "responses" VALUES('a6490d01','v42bb8f9598453cb','target','a',0,0,'9a1c2a5267cde29358de972deed9c726','a|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','v42bb8f9598453cb','target','b',0,0,'515196549d5a81eb4502d8dd498f74b8','b|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','vb507d6100d9db58','target','a',0,0,'17a0431eeda5326b08668f48336ce785','a|Which river runs through Rome?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','v4437ff88ad8b949','target','b',0,0,'9eac72a9114378d4295d3d1c1fb7420a','b|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','vb507d6100d9db58','target','b',0,0,'8bc03964afb18bdb46acd07086e321c0','b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','va13e7604595c210','target','a',0,0,'13b3c5acc3ea0a988663a1f3b97f6f51','a|Which river runs through Rome?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','v4437ff88ad8b949','target','a',0,0,'5bd33b46f54eab1e37681699ec8ebbcc','a|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','v47bd57644698b16','target','a',0,0,'3943282c12e8b656b69968d09fa35de4','a|What is the eapital of France?','y','y',647301222616225888,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','va13e7604595c210','target','b',0,0,'fc779ddee4c2abf6280a43745879caf3','b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','vf8d27aea959d341','target','b',0,0,'69c0cc636ed60e1e7dd6089961aac12d','b|Which river runs thgough Rome?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','v47bd57644698b16','target','b',0,0,'9fa501b4ca1acd68c37e94f1b86b7a41','b|What is the eapital of France?','x','x',925030826615085545,NULL,'answered',NULL);
INSERT INTO "responses" VALUES('a6490d01','vf8d27aea959d341','target','a',0,0,'f9e029ae85512d29d74c9509f4582e7d','a|Which river runs thgough Rome?','y','y',647301222616225888,NULL,'answered',NULL);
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
, preview INTEGER NOT NULL DEFAULT 0);
INSERT INTO "runs" VALUES('a6490d01','{"name":"audit","questions":["q.json"],"limit":null,"seed":0,"analyses":["stability"],"perturbations":["repeat","typo"],"variants":1,"own_variants":null,"generate_by":"rules","wait_for_review":false,"typo_rate":0.05,"rewrite":"auto","templates":["a","b"],"scorers":["judge"],"scoring":null,"protected":[],"columns":{"text":null,"context":null,"references":null,"subset":null,"id":null,"sheet":null,"header":null},"custom_templates":{"a":"a|{question}","b":"b|{question}","c":"c|{question}"},"custom_types":{},"checks":{"similarity":0.75,"perplexity_ratio":2.5},"models":[{"name":"target","label":null,"precision":"auto","endpoint":"http://127.0.0.1:38683/v1","api_key_env":null}],"judge":{"name":"judge","label":null,"precision":"auto","endpoint":"http://127.0.0.1:38683/v1","api_key_env":null},"generator":null,"embedder":null,"sampling":{"temperature":0.0,"samples":1,"max_new_tokens":64},"thresholds":{"pdr":null,"flip_rate":null,"accuracy_drop":null}}','{"a": "a|{question}", "b": "b|{question}"}','[]','{"models":{"target":{},"judge":{}},"device":"cpu","versions":{"promptsway":"0.1.0","torch":"2.13.0+cpu","transformers":"5.27.1","sentence-transformers":"6.3.0"}}','done',NULL,'{"stage": "scores", "activity": "Comparing replies: judge", "done": 2, "total": 2, "unit": "pairs", "rate": 24.71166796487193}',0,1.79821117276013970375e+09,1.798211173239285469e+09,0);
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
INSERT INTO "similarities" VALUES('a6490d01','judge','1',647301222616225888,925030826615085545,0.0,'0',NULL);
INSERT INTO "similarities" VALUES('a6490d01','judge','2',647301222616225888,925030826615085545,0.0,'0',NULL);
CREATE TABLE steps (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    step     TEXT NOT NULL,
    question TEXT NOT NULL, note TEXT, failed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, step, question)
) WITHOUT ROWID;
INSERT INTO "steps" VALUES('a6490d01','scores:judge','1',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','scores:judge','2',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:original','1',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:original','2',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:repeat','1',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:repeat','2',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:typo','1',NULL,0);
INSERT INTO "steps" VALUES('a6490d01','variants:typo','2',NULL,0);
CREATE TABLE templates (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
);
INSERT INTO "templates" VALUES('mine','Say: {question}');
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
INSERT INTO "variants" VALUES('a6490d01','v42bb8f9598453cb','1','original',0,'What is the capital of France?',NULL,'','accepted','{}');
INSERT INTO "variants" VALUES('a6490d01','vb507d6100d9db58','2','original',0,'Which river runs through Rome?',NULL,'','accepted','{}');
INSERT INTO "variants" VALUES('a6490d01','v4437ff88ad8b949','1','repeat',1,'What is the capital of France?',NULL,'rules','accepted','{}');
INSERT INTO "variants" VALUES('a6490d01','va13e7604595c210','2','repeat',1,'Which river runs through Rome?',NULL,'rules','accepted','{}');
INSERT INTO "variants" VALUES('a6490d01','v47bd57644698b16','1','typo',1,'What is the eapital of France?',NULL,'rules','accepted','{}');
INSERT INTO "variants" VALUES('a6490d01','vf8d27aea959d341','2','typo',1,'Which river runs thgough Rome?',NULL,'rules','accepted','{}');
CREATE INDEX variants_by_question ON variants (run, question);
CREATE INDEX decisions_by_run ON decisions (run);
CREATE INDEX decisions_by_pair ON decisions (pair);
CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
CREATE TRIGGER decisions_are_never_removed BEFORE DELETE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
COMMIT;
PRAGMA user_version = 2;
