ALTER TABLE recordings ADD COLUMN text_version INTEGER NOT NULL DEFAULT 0;  -- goes up whenever its lines change
CREATE TABLE history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    description TEXT NOT NULL,
    changes_text INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX history_of_recording ON history (recording);
CREATE TABLE history_values (   -- what undoing a step puts back, or, once it is undone, what redoing it does
    step INTEGER NOT NULL REFERENCES history (number) ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB,                  -- compressed against the base of that name; NULL for a part that didn't exist
    PRIMARY KEY (step, name)
);
CREATE TABLE history_bases (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (recording, name)
);
CREATE TABLE replacements (
    collection TEXT NOT NULL,   -- in folded case
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    match_case INTEGER NOT NULL,
    PRIMARY KEY (collection, old)
);
CREATE TABLE aliases (          -- the ids of the transcripts that replaced a recording's own, or were joined to it
    id TEXT PRIMARY KEY,
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE
);
