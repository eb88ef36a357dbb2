-- AUTOINCREMENT keeps a deleted row's id, and so its address, from going to another.
CREATE TABLE IF NOT EXISTS classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    prompt TEXT NOT NULL DEFAULT '',
    kinds_off TEXT NOT NULL DEFAULT '[]',
    handout_marks INTEGER,
    created TEXT NOT NULL DEFAULT (date('now', 'localtime')),
    handout_scores INTEGER NOT NULL DEFAULT 1
);

-- One student's piece of work, in one or more drafts.
CREATE TABLE IF NOT EXISTS essays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS essays_by_class ON essays (class_id);

-- A draft without a review is waiting to be scored. Blocks, review and choices are JSON.
CREATE TABLE IF NOT EXISTS drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    essay_id INTEGER NOT NULL REFERENCES essays ON DELETE CASCADE,
    position INTEGER NOT NULL,
    source TEXT NOT NULL,
    prompt TEXT,
    choices TEXT,
    review TEXT,
    blocks TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS drafts_by_essay ON drafts (essay_id);
CREATE INDEX IF NOT EXISTS waiting_drafts ON drafts (id) WHERE review IS NULL;

-- A file that gave no text. A table whose columns must be chosen keeps its headers and its bytes.
CREATE TABLE IF NOT EXISTS problems (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    cause TEXT NOT NULL,
    question TEXT,
    data BLOB,
    UNIQUE (class_id, name)
);

-- The text on the page for one text.
CREATE TABLE IF NOT EXISTS scratch (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    text TEXT NOT NULL,
    prompt TEXT NOT NULL
);

-- A text that went from that page into a class must not outlive its deletion there.
CREATE TRIGGER IF NOT EXISTS forget_scratch AFTER DELETE ON drafts
BEGIN
    DELETE FROM scratch WHERE text = OLD.text;
END;
