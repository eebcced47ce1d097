CREATE TABLE vocabulary (
    collection TEXT NOT NULL,   -- case-folded; empty for the whole library
    key TEXT NOT NULL,          -- the term, case-folded
    term TEXT NOT NULL,
    PRIMARY KEY (collection, key)
);
CREATE TABLE drafts (
    id TEXT PRIMARY KEY,        -- the id that the recording will have
    method TEXT NOT NULL,       -- the model and language; parts from another method are not reused
    media TEXT NOT NULL,
    reached REAL NOT NULL DEFAULT 0,
    duration REAL,
    due REAL,                   -- when it should be done, in Unix time
    changed REAL NOT NULL
);
CREATE TABLE draft_parts (
    draft TEXT NOT NULL REFERENCES drafts (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (draft, key)
);
CREATE TABLE voiceprints (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    model TEXT NOT NULL,
    vector BLOB,                -- NULL once forgotten, so that it isn't made again
    seconds REAL NOT NULL,
    at REAL NOT NULL,           -- when a sentence in this voice starts
    UNIQUE (recording, label)
);
CREATE TABLE voice_matches (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    label TEXT NOT NULL,
    voiceprint INTEGER NOT NULL REFERENCES voiceprints (number) ON DELETE CASCADE,
    chance REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (recording, label)
);
CREATE TABLE watched (
    file TEXT PRIMARY KEY       -- a hash of its path, size and time, so that a removed recording stays removed
);
