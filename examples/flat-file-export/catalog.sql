-- The source of catalog.db: sqlite3 catalog.db < catalog.sql
CREATE TABLE export (
    id INTEGER PRIMARY KEY,
    schema_name TEXT NOT NULL,
    table_name TEXT NOT NULL,
    delimiter TEXT NOT NULL,
    is_active INTEGER NOT NULL
);
CREATE TABLE export_column (
    export_id INTEGER NOT NULL REFERENCES export,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    data_type TEXT NOT NULL,
    width INTEGER
);
INSERT INTO export VALUES
    (1, 'fleet', 'Vessel', 'Comma', 1),
    (2, 'fleet', 'Port Call', 'VerticalBar', 1),
    (3, 'crew', 'Roster', 'Comma', 0);
INSERT INTO export_column VALUES
    (1, 1, 'VesselId', 'Int32', NULL),
    (1, 2, 'Name', 'String', 80),
    (1, 3, 'Flag', 'AnsiString', 2),
    (2, 1, 'VesselId', 'Int32', NULL),
    (2, 2, 'Port', 'String', 60),
    (2, 3, 'Arrived', 'DateTime', NULL),
    (2, 4, 'Fees & Dues', 'Currency', NULL),
    (3, 1, 'SailorId', 'Int32', NULL);
