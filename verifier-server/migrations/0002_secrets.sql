-- Secrets that all replicas share and that are never rotated, in hexadecimal.

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
