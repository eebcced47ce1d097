CREATE TABLE to_write (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    model TEXT NOT NULL,        -- work that was agreed for one model is never sent to another
    UNIQUE (recording, model)
);
-- Version 0.1 stored a cut reply as an empty one, and marked its recording as written all the same.
UPDATE recordings SET written_by = NULL WHERE id IN (SELECT recording FROM replies WHERE text = '');
DELETE FROM replies WHERE text = '';
