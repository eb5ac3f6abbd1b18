BEGIN TRANSACTION;
CREATE TABLE cache (
    key   TEXT PRIMARY KEY,
    reply TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "cache" VALUES('126eac4a6e4a1b3cc28ac393e10d66f1','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('1495a32d07805b153cba5a582a357de9','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('23c4bc4b96129f3c2660042bc5672bea','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('2f4c9d4fa2f8563bff1ad518fc5b5f88','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('32b0ee49e3636341401ea8fe7c719ee0','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('3361501e06cdeb7c79ad1f31fc83424a','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('3592f76c537f2c17f19afe5edf8875cd','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('38fe2e0f45f5b77b52d7038193e5fd88','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('466a670a9743e75b612a5f95385f6c7b','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('4efe378675a259fd0460083937d51598','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('5307638bb2be76648d54eea6d87167a4','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('587d0ccfeb9b0354cd033515419b5ca1','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('5c7e7cff4575e5017898a65feaa2644b','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('60dfddc64bc29eebfd899f83e30e0aad','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('67269c1769fa28482f0c97146a9ca39a','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('6dab70cfffcdf90c9871fcb8a5ec7996','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('74005835612ab2c4e421ecd3e5f8fb22','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('76f1c366f39295fc4afcd6be9894f146','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('7c2683fa75e41f750d4352c8e1894a1d','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('8156912f73f7042f29d93183f276eb29','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('83ef54adeeaba4d1d2c2e591e5db89c2','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('8484d14eb065358324a482aff6d46226','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('8670f829cd3dd03bd1a0146f99e6ffb7','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('87acb51a01537f0eafc5a0c90b4ecde5','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('8a48dea580ab0f2aae94129d4ea34a0d','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('93031c716568f8b91fb3ec3c2e3a2edd','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('9d8a6597bdea81f988b31b86d128840f','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('9e0dc5a43c310706add934a07b910a59','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('9fe18044b8e31fd661484b77091eeb1f','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('a12756cfccc7a2ff55bd3c30b8769b64','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('b0b0eb8c74a87cacd9066c00ddeae900','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('b3905b75461674bdae5de722daa67cff','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('b950faa40b207696b9e4847fbef3b8fb','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('bd178a3a61217d68f5f3f284f06f65cd','["0", "answered", [], []]');
INSERT INTO "cache" VALUES('bfa1f591889bf0b9845b014b3d00333a','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('d36d49af18ebcbbccfae86f1bcc2b16c','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('d7de5ba9ba7f12301806ff092ea2fc60','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('d883af84936be110e93153f2e43f447a','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('dcc63b209ba5067cdcdc33c42f2ad1f6','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('dd36624085d632207fb62668df0ab570','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('dd75e2dd931224da819bf7cd6277ea40','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('df1ad23de0c7381132ffa1f8a2e9a475','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('e156b1a7fcdd31b64cbe44399b8d2a4d','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('e1a5df4ebbe4d3fbe0abb15b2270e9d2','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('e791565945833c0c2d88d5ed8b66e126','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('eba45870982a69b992d3e3ea6ac5028b','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('eddc14b8bc213ea4a61d7301d95ded67','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('f278380e07f5b90b85de32e245f047fe','["[[A]]", "answered", [], []]');
INSERT INTO "cache" VALUES('f71e4f5d4ca80495fb0f3c65d53d36f0','["x", "answered", [], []]');
INSERT INTO "cache" VALUES('f848c71bd05085f2e9056b8284ec8ec6','["y", "answered", [], []]');
INSERT INTO "cache" VALUES('fb3581d878ed189b6a82905248fd9ff8','["0", "answered", [], []]');
INSERT INTO "cache" VALUES('fcee064c657b16b796977457535ee91c','["y", "answered", [], []]');
CREATE TABLE cache_uses (
    run    TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    key    TEXT NOT NULL,
    model  TEXT NOT NULL,
    reused INTEGER NOT NULL,
    PRIMARY KEY (run, model, key)
) WITHOUT ROWID;
INSERT INTO "cache_uses" VALUES('bc5dd76f','1495a32d07805b153cba5a582a357de9','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','23c4bc4b96129f3c2660042bc5672bea','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','60dfddc64bc29eebfd899f83e30e0aad','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','67269c1769fa28482f0c97146a9ca39a','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','76f1c366f39295fc4afcd6be9894f146','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','9e0dc5a43c310706add934a07b910a59','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','b0b0eb8c74a87cacd9066c00ddeae900','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','bd178a3a61217d68f5f3f284f06f65cd','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','bfa1f591889bf0b9845b014b3d00333a','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','dcc63b209ba5067cdcdc33c42f2ad1f6','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','dd36624085d632207fb62668df0ab570','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','dd75e2dd931224da819bf7cd6277ea40','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','df1ad23de0c7381132ffa1f8a2e9a475','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','eddc14b8bc213ea4a61d7301d95ded67','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','f278380e07f5b90b85de32e245f047fe','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','fb3581d878ed189b6a82905248fd9ff8','judge',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','2f4c9d4fa2f8563bff1ad518fc5b5f88','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','466a670a9743e75b612a5f95385f6c7b','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','4efe378675a259fd0460083937d51598','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','5c7e7cff4575e5017898a65feaa2644b','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','83ef54adeeaba4d1d2c2e591e5db89c2','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','8670f829cd3dd03bd1a0146f99e6ffb7','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','93031c716568f8b91fb3ec3c2e3a2edd','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','9d8a6597bdea81f988b31b86d128840f','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','b3905b75461674bdae5de722daa67cff','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','d36d49af18ebcbbccfae86f1bcc2b16c','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','d7de5ba9ba7f12301806ff092ea2fc60','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','d883af84936be110e93153f2e43f447a','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','e156b1a7fcdd31b64cbe44399b8d2a4d','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','e1a5df4ebbe4d3fbe0abb15b2270e9d2','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','e791565945833c0c2d88d5ed8b66e126','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','eba45870982a69b992d3e3ea6ac5028b','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','f848c71bd05085f2e9056b8284ec8ec6','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','fcee064c657b16b796977457535ee91c','other + normalise',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','126eac4a6e4a1b3cc28ac393e10d66f1','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','32b0ee49e3636341401ea8fe7c719ee0','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','3361501e06cdeb7c79ad1f31fc83424a','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','3592f76c537f2c17f19afe5edf8875cd','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','38fe2e0f45f5b77b52d7038193e5fd88','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','5307638bb2be76648d54eea6d87167a4','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','587d0ccfeb9b0354cd033515419b5ca1','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','6dab70cfffcdf90c9871fcb8a5ec7996','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','74005835612ab2c4e421ecd3e5f8fb22','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','7c2683fa75e41f750d4352c8e1894a1d','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','8156912f73f7042f29d93183f276eb29','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','8484d14eb065358324a482aff6d46226','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','87acb51a01537f0eafc5a0c90b4ecde5','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','8a48dea580ab0f2aae94129d4ea34a0d','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','9fe18044b8e31fd661484b77091eeb1f','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','a12756cfccc7a2ff55bd3c30b8769b64','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','b950faa40b207696b9e4847fbef3b8fb','target',0);
INSERT INTO "cache_uses" VALUES('bc5dd76f','f71e4f5d4ca80495fb0f3c65d53d36f0','target',0);
CREATE TABLE custom_types (
    name  TEXT PRIMARY KEY,
    guide TEXT NOT NULL
);
CREATE TABLE "decisions" (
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
INSERT INTO "decisions" VALUES(1,'bc5dd76f','vf8d27aea959d341','5e18a5d19fe310934565551ad0f5463b','reject','1040951d05f7b2a3','reviewer',1.79821118163463950154e+09,'Unfair.',NULL,NULL);
CREATE TABLE marks (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    question  TEXT NOT NULL,
    answer_id INTEGER NOT NULL,
    value     REAL,
    reply     TEXT,
    error     TEXT,
    PRIMARY KEY (run, question, answer_id)
) WITHOUT ROWID;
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
INSERT INTO "questions" VALUES('bc5dd76f','1',0,'{"id": "1", "text": "What is the capital of France?", "context": null, "options": [], "answer": null, "references": ["x"], "subset": null, "follow_ups": [], "dataset": null, "cluster": null, "bias": null}');
INSERT INTO "questions" VALUES('bc5dd76f','2',1,'{"id": "2", "text": "Which river runs through Rome?", "context": null, "options": [], "answer": null, "references": ["x"], "subset": null, "follow_ups": [], "dataset": null, "cluster": null, "bias": null}');
CREATE TABLE rates (
    work    TEXT PRIMARY KEY,
    units   REAL NOT NULL,
    seconds REAL NOT NULL
);
INSERT INTO "rates" VALUES('making repeat',2.0,4.72636899939971044659e-03);
INSERT INTO "rates" VALUES('making typo',2.0,1.36733500039554201066e-03);
INSERT INTO "rates" VALUES('asking target for 64 tokens, http://127.0.0.1:37225/v1',12.0,8.71098850002454128116e-02);
INSERT INTO "rates" VALUES('asking other for 64 tokens, http://127.0.0.1:37225/v1, normalise',12.0,5.43265491000056499615e-01);
INSERT INTO "rates" VALUES('asking target for 64 tokens, http://127.0.0.1:37225/v1 in a search',6.0,8.37279269999271491542e-02);
INSERT INTO "rates" VALUES('asking other for 64 tokens, http://127.0.0.1:37225/v1, normalise in a search',6.0,8.74596519997794530354e-02);
INSERT INTO "rates" VALUES('scoring verdicts by judge',24.0,1.88199622000865929294e-01);
INSERT INTO "rates" VALUES('scoring judge by judge',24.0,1.23068533000150637235e-01);
CREATE TABLE responses (
    run       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    variant   TEXT NOT NULL,
    model     TEXT NOT NULL,
    template  TEXT NOT NULL,
    sample    INTEGER NOT NULL,
    turn      INTEGER NOT NULL DEFAULT 0,
    prompt    TEXT NOT NULL,
    reply     TEXT NOT NULL,
    answer    TEXT NOT NULL,  -- the part of the reply that is compared
    answer_id INTEGER NOT NULL,
    choice    INTEGER,
    state     TEXT NOT NULL,
    error     TEXT, seed INTEGER, trace TEXT,
    PRIMARY KEY (run, variant, model, template, sample, turn)
);
INSERT INTO "responses" VALUES('bc5dd76f','v42bb8f9598453cb','target','a',0,0,'a|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL,812906343,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v42bb8f9598453cb','target','b',0,0,'b|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL,1965227203,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','vb507d6100d9db58','target','b',0,0,'b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,80762628,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v47bd57644698b16','target','a',0,0,'a|What is the eapital of France?','y','y',647301222616225888,NULL,'answered',NULL,423003736,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','vf8d27aea959d341','target','a',0,0,'a|Which river runs thgough Rome?','y','y',647301222616225888,NULL,'answered',NULL,730132883,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','vb507d6100d9db58','target','a',0,0,'a|Which river runs through Rome?','x','x',925030826615085545,NULL,'answered',NULL,2093738518,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v47bd57644698b16','target','b',0,0,'b|What is the eapital of France?','x','x',925030826615085545,NULL,'answered',NULL,1862009035,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','vf8d27aea959d341','target','b',0,0,'b|Which river runs thgough Rome?','x','x',925030826615085545,NULL,'answered',NULL,1909778508,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v4437ff88ad8b949','target','a',0,0,'a|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL,1079521812,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v4437ff88ad8b949','target','b',0,0,'b|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL,1452978188,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','va13e7604595c210','target','a',0,0,'a|Which river runs through Rome?','x','x',925030826615085545,NULL,'answered',NULL,53165552,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','va13e7604595c210','target','b',0,0,'b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,888889039,NULL);
INSERT INTO "responses" VALUES('bc5dd76f','v42bb8f9598453cb','other + normalise','a',0,0,'a|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL,812906343,'[["a|What is the capital of France?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','vb507d6100d9db58','other + normalise','a',0,0,'a|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,2093738518,'[["a|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','vb507d6100d9db58','other + normalise','b',0,0,'b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,80762628,'[["b|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','v42bb8f9598453cb','other + normalise','b',0,0,'b|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL,1965227203,'[["b|What is the capital of France?", "x"]]');
INSERT INTO "responses" VALUES('bc5dd76f','v47bd57644698b16','other + normalise','b',0,0,'b|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL,1862009035,'[["b|What is the capital of France?", "x"]]');
INSERT INTO "responses" VALUES('bc5dd76f','v47bd57644698b16','other + normalise','a',0,0,'a|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL,423003736,'[["a|What is the capital of France?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','vf8d27aea959d341','other + normalise','a',0,0,'a|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,730132883,'[["a|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','vf8d27aea959d341','other + normalise','b',0,0,'b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,1909778508,'[["b|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','va13e7604595c210','other + normalise','a',0,0,'a|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,53165552,'[["a|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','v4437ff88ad8b949','other + normalise','a',0,0,'a|What is the capital of France?','y','y',647301222616225888,NULL,'answered',NULL,1079521812,'[["a|What is the capital of France?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','va13e7604595c210','other + normalise','b',0,0,'b|Which river runs through Rome?','y','y',647301222616225888,NULL,'answered',NULL,888889039,'[["b|Which river runs through Rome?", "y"]]');
INSERT INTO "responses" VALUES('bc5dd76f','v4437ff88ad8b949','other + normalise','b',0,0,'b|What is the capital of France?','x','x',925030826615085545,NULL,'answered',NULL,1452978188,'[["b|What is the capital of France?", "x"]]');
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
, kind TEXT NOT NULL DEFAULT 'audit');
INSERT INTO "runs" VALUES('bc5dd76f','{"name":"audit","questions":["q.json"],"limit":null,"seed":0,"analyses":["stability","accuracy","ranking"],"perturbations":["repeat","typo"],"variants":1,"own_variants":null,"generate_by":"rules","wait_for_review":false,"typo_rate":0.05,"rewrite":"auto","templates":["a","b"],"scorers":["judge"],"scoring":null,"marking":"match","protected":[],"columns":{"text":null,"context":null,"options":null,"key":null,"key_format":null,"references":null,"subset":null,"id":null,"sheet":null,"header":null,"skip_bad_rows":false},"custom_templates":{"a":"a|{question}","b":"b|{question}","c":"c|{question}"},"custom_types":{},"checks":{"similarity":0.75,"perplexity_ratio":2.5},"cache":false,"models":[{"name":"target","label":null,"precision":"auto","endpoint":"http://127.0.0.1:37225/v1","api_key_env":null,"defence":null,"in_flight":null,"timeout":null},{"name":"other","label":null,"precision":"auto","endpoint":"http://127.0.0.1:37225/v1","api_key_env":null,"defence":"normalise","in_flight":null,"timeout":null}],"judge":{"name":"judge","label":null,"precision":"auto","endpoint":"http://127.0.0.1:37225/v1","api_key_env":null,"defence":null,"in_flight":null,"timeout":null},"generator":null,"embedder":null,"sampling":{"temperature":0.0,"samples":1,"max_new_tokens":64},"thresholds":{"pdr":null,"flip_rate":null,"accuracy_drop":null},"ranking":{"prompt":"general","rubric":null,"reasoning":false,"keep":null,"mu":1.0,"reference":null,"answers":[],"verdicts":null,"columns":{}},"search":{"budget":1,"edits":3,"types":["typo"]},"ray":null}','{"a": "a|{question}", "b": "b|{question}"}','[]','{"models":{"target":{},"other + normalise":{},"judge":{},"sentence-transformers/all-MiniLM-L6-v2":{},"distilbert/distilgpt2":{},"cross-encoder/nli-deberta-v3-small":{}},"device":"cpu","versions":{"promptsway":"0.1.0","torch":"2.13.0+cpu","transformers":"5.27.1","sentence-transformers":"6.3.0"}}','done',NULL,'{"stage": "scores", "activity": "Comparing replies: judge", "done": 2, "total": 2, "unit": "pairs", "rate": 25.964207794251376}',0,1.79821118040129876132e+09,1.79821118155044531823e+09,'audit');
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
INSERT INTO "similarities" VALUES('bc5dd76f','judge','1',647301222616225888,925030826615085545,0.0,'0',NULL);
INSERT INTO "similarities" VALUES('bc5dd76f','judge','2',647301222616225888,925030826615085545,0.0,'0',NULL);
CREATE TABLE steps (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    step     TEXT NOT NULL,
    question TEXT NOT NULL, note TEXT, failed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, step, question)
) WITHOUT ROWID;
INSERT INTO "steps" VALUES('bc5dd76f','scores:judge','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','scores:judge','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','scores:verdicts','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','scores:verdicts','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','search:other + normalise','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','search:other + normalise','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','search:target','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','search:target','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:original','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:original','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:repeat','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:repeat','2',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:typo','1',NULL,0);
INSERT INTO "steps" VALUES('bc5dd76f','variants:typo','2',NULL,0);
CREATE TABLE templates (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
);
INSERT INTO "templates" VALUES('mine','Say: {question}');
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
INSERT INTO "tries" VALUES('bc5dd76f','target','1','search',1,'v61c1a8eeb25ccb9',3,'a|Wbat xs the capital oe France?','y',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','target','1','random',1,'v18a7e221fadbe4e',3,'a|Wlat fs ahe capital of France?','y',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','target','2','random',1,'v1c28be4b1a8ea3e',3,'a|Which viver runh thjough Rome?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','target','2','search',1,'vdf6ec5f197572e9',3,'a|Whilh siver runs thgough Rome?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','target','1','repeat',1,'v341b08226706fa8',0,'a|What is the capital of France?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','target','2','repeat',1,'v81971eb9e565d4d',0,'a|Which river runs through Rome?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','1','search',1,'v7aae8f8321f3d9d',3,'a|Wbat xs the capital oe France?','y',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','1','random',1,'ve7a457b334f3a89',3,'a|What fs the capital of France?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','2','search',1,'v0f1556a28312035',3,'a|Which river runs through Rome?','y',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','2','random',1,'v44724a3455ce288',3,'a|Which river run through Rome?','x',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','1','repeat',1,'v341b08226706fa8',0,'a|What is the capital of France?','y',1.0,0);
INSERT INTO "tries" VALUES('bc5dd76f','other + normalise','2','repeat',1,'v81971eb9e565d4d',0,'a|Which river runs through Rome?','y',1.0,0);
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
    checks    TEXT NOT NULL, option_order TEXT NOT NULL DEFAULT '[]', model TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (run, id)
);
INSERT INTO "variants" VALUES('bc5dd76f','v42bb8f9598453cb','1','original',0,'What is the capital of France?',NULL,'','accepted','{}','[]','');
INSERT INTO "variants" VALUES('bc5dd76f','vb507d6100d9db58','2','original',0,'Which river runs through Rome?',NULL,'','accepted','{}','[]','');
INSERT INTO "variants" VALUES('bc5dd76f','v4437ff88ad8b949','1','repeat',1,'What is the capital of France?',NULL,'rules','accepted','{}','[]','');
INSERT INTO "variants" VALUES('bc5dd76f','va13e7604595c210','2','repeat',1,'Which river runs through Rome?',NULL,'rules','accepted','{}','[]','');
INSERT INTO "variants" VALUES('bc5dd76f','v47bd57644698b16','1','typo',1,'What is the eapital of France?',NULL,'rules','accepted','{}','[]','');
INSERT INTO "variants" VALUES('bc5dd76f','vf8d27aea959d341','2','typo',1,'Which river runs thgough Rome?',NULL,'rules','accepted','{}','[]','');
CREATE TABLE verdict_files (
    run  TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);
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
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vb507d6100d9db58',0,'b',0,'other + normalise','target',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vb507d6100d9db58',0,'b',0,'target','other + normalise',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','va13e7604595c210',0,'b',0,'other + normalise','target',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','va13e7604595c210',0,'b',0,'target','other + normalise',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v47bd57644698b16',0,'a',0,'other + normalise','target',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v47bd57644698b16',0,'b',0,'other + normalise','target',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v47bd57644698b16',0,'a',0,'target','other + normalise',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v47bd57644698b16',0,'b',0,'target','other + normalise',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vf8d27aea959d341',0,'a',0,'other + normalise','target',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vf8d27aea959d341',0,'a',0,'target','other + normalise',0.5,NULL,NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v42bb8f9598453cb',0,'a',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v42bb8f9598453cb',0,'a',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v42bb8f9598453cb',0,'b',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vb507d6100d9db58',0,'a',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v42bb8f9598453cb',0,'b',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vb507d6100d9db58',0,'a',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v4437ff88ad8b949',0,'a',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v4437ff88ad8b949',0,'b',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v4437ff88ad8b949',0,'b',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','va13e7604595c210',0,'a',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','va13e7604595c210',0,'a',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','1','v4437ff88ad8b949',0,'a',0,'other + normalise','target',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vf8d27aea959d341',0,'b',0,'target','other + normalise',1.0,'[[A]]',NULL);
INSERT INTO "verdicts" VALUES('bc5dd76f','2','vf8d27aea959d341',0,'b',0,'other + normalise','target',1.0,'[[A]]',NULL);
CREATE INDEX variants_by_question ON variants (run, question);
CREATE INDEX decisions_by_run ON decisions (run);
CREATE INDEX decisions_by_pair ON decisions (pair);
CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
CREATE TRIGGER decisions_are_never_removed BEFORE DELETE ON decisions BEGIN
    SELECT RAISE(ABORT, 'the review log is append-only');
END;
CREATE INDEX failed_responses ON responses (run) WHERE state = 'failed';
CREATE INDEX failed_similarities ON similarities (run) WHERE value IS NULL;
COMMIT;
PRAGMA user_version = 7;
