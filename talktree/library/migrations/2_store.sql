CREATE TABLE jobs (             -- what the page was asked to add
    id TEXT PRIMARY KEY,
    visitor TEXT NOT NULL,
    done INTEGER NOT NULL,
    state TEXT NOT NULL
);
CREATE TABLE sessions (         -- the browsers that are signed in
    digest TEXT PRIMARY KEY,
    expires REAL NOT NULL
);
INSERT INTO facts VALUES ('restored', '');

-- Collections that differ only in case are one.
UPDATE recordings SET collection = (
    SELECT collection FROM recordings AS first WHERE casefold(first.collection) = casefold(recordings.collection)
    ORDER BY number LIMIT 1
) WHERE collection IS NOT NULL;

-- Turns used to name only the recordings that they quoted. They can hold text of any that was in their scope,
INSERT OR IGNORE INTO turn_sources
SELECT recordings.id, turns.number FROM turns, recordings
WHERE (json_type(scope, '$[0]') = 'null' OR recordings.id IN (SELECT value FROM json_each(scope, '$[0]')))
    AND (coalesce(json_extract(scope, '$[1]'), '') = '' OR casefold(json_extract(scope, '$[1]')) = casefold(collection));
-- and of any that an earlier turn drew on.
INSERT OR IGNORE INTO turn_sources
SELECT recording, later.number
FROM (
    SELECT recording, visitor, conversation, min(number) AS first FROM turn_sources JOIN turns ON number = turn
    GROUP BY recording, visitor, conversation
) JOIN turns AS later USING (visitor, conversation) WHERE later.number > first;
