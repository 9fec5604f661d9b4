-- SQLite names neither its keys nor its foreign keys, so their names are made here. It keeps check
-- constraints and the expressions of generated columns only inside the text of CREATE TABLE.

SELECT t.rowid, 'main', t.name, t.type = 'view'
FROM sqlite_schema t
WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite!_%' ESCAPE '!' /* filter */;

SELECT t.rowid, c.name, c.type, NULL, NULL, NULL, NOT c."notnull" AND c.pk = 0,
    -- A lone INTEGER key is the row number, and so has no index.
    CASE WHEN c.pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk') THEN 1 END,
    1, c.dflt_value, NULL, NULL
FROM sqlite_schema t, pragma_table_xinfo(t.name) c
WHERE t.type IN ('table', 'view') AND c.hidden <> 1 /* filter */
ORDER BY t.rowid, c.cid;

SELECT t.rowid, 'PK_' || t.name, 'p', 1, 1, NULL, c.name, 0, 0, c.pk
FROM sqlite_schema t, pragma_table_xinfo(t.name) c
WHERE t.type = 'table' AND c.pk > 0 /* filter */
UNION ALL
SELECT t.rowid, replace(i.name, 'sqlite_autoindex_', 'UK_'), iif(i.origin = 'u', 'u', 'i'), i."unique", 0,
    iif(i.partial, (SELECT sql FROM sqlite_schema WHERE name = i.name), NULL), c.name, c."desc", 0, c.seqno
FROM sqlite_schema t, pragma_index_list(t.name) i, pragma_index_xinfo(i.name) c
WHERE t.type = 'table' AND i.origin <> 'pk' AND c.key /* filter */
ORDER BY 1, 2, 10;

SELECT t.rowid, 'FK_' || t.name || '_' || k."table" || '_' || k.id, k."from", 'main',
    coalesce((SELECT name FROM pragma_table_list(k."table")), k."table"),
    (SELECT name FROM pragma_table_info(k."table") WHERE iif(k."to" IS NULL, pk = k.seq + 1, lower(name) = lower(k."to")))
FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
WHERE t.type = 'table' /* filter */
ORDER BY t.rowid, k.id, k.seq;

SELECT NULL, NULL, NULL WHERE 0;
