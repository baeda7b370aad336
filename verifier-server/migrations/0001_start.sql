-- One schema for SQLite and PostgreSQL. Times are Unix seconds.
-- A migration that was released never changes: its checksum is in every database.

CREATE TABLE api_keys (
    id             TEXT PRIMARY KEY,
    name           TEXT NOT NULL,
    role           TEXT NOT NULL,
    hash           TEXT NOT NULL UNIQUE,
    audience       TEXT,
    webhook_secret TEXT,
    created_at     BIGINT NOT NULL,
    revoked_at     BIGINT
);

CREATE TABLE requests (
    id           TEXT PRIMARY KEY,
    owner        TEXT NOT NULL REFERENCES api_keys (id),
    template     TEXT NOT NULL,
    audience     TEXT NOT NULL,
    nonce        TEXT NOT NULL,
    webhook      TEXT,
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    delete_at    BIGINT NOT NULL,
    fulfilled_at BIGINT,
    attestation  TEXT
);
CREATE INDEX requests_by_delete_at ON requests (delete_at);

-- A delivery that is over has no due_at.
CREATE TABLE deliveries (
    request      TEXT PRIMARY KEY REFERENCES requests (id) ON DELETE CASCADE,
    attempts     BIGINT NOT NULL,
    due_at       BIGINT,
    delivered_at BIGINT
);
CREATE INDEX deliveries_by_due_at ON deliveries (due_at);
