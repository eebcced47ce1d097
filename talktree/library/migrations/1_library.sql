CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES ('library', lower(hex(randomblob(6)))), ('revision', '0');
CREATE TABLE recordings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    title TEXT,                 -- from the file or a person; else written_title is shown
    date TEXT,
    collection TEXT,
    url TEXT,
    source TEXT NOT NULL,
    media TEXT,                 -- absolute for the user's own file, relative for Talktree's copy
    start REAL NOT NULL,        -- 0, unless its times are times of day
    duration REAL,
    language TEXT NOT NULL,
    words INTEGER NOT NULL,
    written_title TEXT NOT NULL,
    synopsis TEXT NOT NULL,
    keywords TEXT NOT NULL,
    written_by TEXT,            -- the chat model that wrote the digest
    embedder TEXT NOT NULL,
    index_rows INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE parts (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (recording, name)
);
CREATE TABLE speakers (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    label TEXT NOT NULL,
    named INTEGER NOT NULL,     -- the label is itself a name
    voted TEXT,
    suggestion TEXT,
    confidence REAL,
    evidence TEXT NOT NULL DEFAULT '[]',
    given TEXT,                 -- a person's name for them; empty when a person cleared it
    merged_into INTEGER,
    PRIMARY KEY (recording, number)
);
CREATE INDEX given_names ON speakers (given) WHERE given <> '';
CREATE TABLE replies (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (recording, key)
);
CREATE VIRTUAL TABLE keywords USING fts5 (terms, tokenize = ascii);
CREATE TABLE to_index (ticket INTEGER PRIMARY KEY AUTOINCREMENT, recording TEXT NOT NULL, replaces TEXT);
CREATE TABLE to_erase (recording TEXT PRIMARY KEY);
CREATE TABLE turns (
    number INTEGER PRIMARY KEY,
    visitor TEXT NOT NULL,
    conversation TEXT NOT NULL,
    asked TEXT NOT NULL,
    question TEXT NOT NULL,
    scope TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX turns_of_conversation ON turns (visitor, conversation);
CREATE TABLE turn_sources (
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    turn INTEGER NOT NULL REFERENCES turns (number) ON DELETE CASCADE,
    PRIMARY KEY (recording, turn)
);
CREATE INDEX sources_of_turn ON turn_sources (turn);
