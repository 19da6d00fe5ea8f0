"""The tables of `mail.db`. Each format adds tables to the one before, and changes none."""

FORMAT = 2

#: The first release's tables. A new store is made with these, and then migrated like an old one.
FORMAT_1 = """
    PRAGMA user_version = 1;
    CREATE TABLE mail (
        serial INTEGER PRIMARY KEY,  -- The number of the change that gave it its label.
        identity BLOB NOT NULL UNIQUE,
        label TEXT NOT NULL,
        correction INTEGER NOT NULL,
        sent INTEGER NOT NULL,
        size INTEGER NOT NULL,
        packed BLOB NOT NULL
    );
    CREATE INDEX by_worth ON mail (label, correction, sent, size);
    CREATE INDEX by_label ON mail (label, identity);
    CREATE TABLE counter (changes INTEGER NOT NULL);
    INSERT INTO counter VALUES (0);
    PRAGMA journal_mode = WAL;
"""

#: What format 2 adds, a statement at a time. `{db}` is the database that gets it.
FORMAT_2 = [
    """CREATE TABLE {db}.standing (  -- See `Standing`. A mail of format 1 may have no row.
        identity BLOB PRIMARY KEY,
        aside TEXT NOT NULL DEFAULT '',
        side TEXT,
        forgotten INTEGER NOT NULL DEFAULT 0,
        odds REAL,
        source TEXT NOT NULL DEFAULT '',
        delivered INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID""",
    "CREATE INDEX {db}.by_aside ON standing (aside) WHERE aside != ''",
    "CREATE TABLE {db}.sketch (identity BLOB PRIMARY KEY, sketch BLOB NOT NULL)",
    """CREATE TABLE {db}.folder (
        id INTEGER PRIMARY KEY,
        name BLOB NOT NULL UNIQUE,
        account BLOB NOT NULL,
        version TEXT
    )""",
    """CREATE TABLE {db}.place (  -- See `Place`.
        folder INTEGER NOT NULL,
        key BLOB NOT NULL,
        identity BLOB,
        side TEXT NOT NULL,
        seen INTEGER NOT NULL,
        ours INTEGER NOT NULL,
        PRIMARY KEY (folder, key)
    ) WITHOUT ROWID""",
    "CREATE INDEX {db}.by_identity ON place (identity)",
    """CREATE TABLE {db}.address (  -- Who a sent mail went to, and who it came from (own).
        address TEXT NOT NULL,
        own INTEGER NOT NULL,
        identity BLOB NOT NULL,
        PRIMARY KEY (address, own, identity)
    ) WITHOUT ROWID""",
    "CREATE INDEX {db}.by_sent_mail ON address (identity)",
    "CREATE TABLE {db}.rule (who TEXT PRIMARY KEY, rule TEXT NOT NULL)",
    "CREATE TABLE {db}.setting (name TEXT PRIMARY KEY, value REAL NOT NULL)",
]
