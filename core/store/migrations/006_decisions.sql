-- audit, demo (the recorded run), preview (variants alone) or trial (one question, asked live). Only audits are listed.
ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'audit';
UPDATE runs SET kind = 'preview' WHERE preview;
ALTER TABLE runs DROP COLUMN preview;

-- How long each kind of work has taken on this machine.
CREATE TABLE rates (
    work    TEXT PRIMARY KEY,
    units   REAL NOT NULL,
    seconds REAL NOT NULL
);
