SELECT c.oid, n.nspname, c.relname, (c.relkind IN ('v', 'm'))::int
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' /* filter */;

-- The type modifier stands in for the length. A serial or identity column owns its sequence.
SELECT c.oid, a.attname, coalesce(base.typname, t.typname), greatest(a.atttypmod, t.typtypmod), NULL, NULL,
    (NOT (a.attnotnull OR t.typnotnull))::int, q.seqstart, q.seqincrement,
    CASE WHEN a.attgenerated = '' AND q.seqstart IS NULL THEN pg_catalog.pg_get_expr(d.adbin, d.adrelid) END,
    CASE WHEN a.attgenerated <> '' THEN pg_catalog.pg_get_expr(d.adbin, d.adrelid) END
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_catalog.pg_type base ON base.oid = t.typbasetype
LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
LEFT JOIN (
    SELECT DISTINCT ON (1, 2) o.refobjid, o.refobjsubid, s.seqstart, s.seqincrement
    FROM pg_catalog.pg_sequence s
    JOIN pg_catalog.pg_depend o ON o.classid = 'pg_catalog.pg_class'::regclass AND o.objid = s.seqrelid
    WHERE o.deptype IN ('a', 'i')
    ORDER BY 1, 2, s.seqrelid
) q ON q.refobjid = a.attrelid AND q.refobjsubid = a.attnum
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' /* filter */
ORDER BY c.oid, a.attnum;

SELECT c.oid, x.relname, coalesce(k.contype, 'i'), i.indisunique::int, i.indisclustered::int,
    pg_catalog.pg_get_expr(i.indpred, i.indrelid), a.attname,
    i.indoption[u.position - 1] & 1, (u.position > i.indnkeyatts)::int
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_index i ON i.indrelid = c.oid AND i.indisvalid
JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid
LEFT JOIN pg_catalog.pg_constraint k ON k.conindid = i.indexrelid AND k.contype IN ('p', 'u')
CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY u (attnum, position)
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = u.attnum
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' /* filter */
ORDER BY i.indexrelid, u.position;

-- A key that refers to a partitioned table has a child constraint for each partition.
SELECT c.oid, k.conname, a.attname, rn.nspname, r.relname, ra.attname
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0
JOIN pg_catalog.pg_class r ON r.oid = k.confrelid
JOIN pg_catalog.pg_namespace rn ON rn.oid = r.relnamespace
CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY u (attnum, foreign_attnum, position)
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = u.attnum
JOIN pg_catalog.pg_attribute ra ON ra.attrelid = r.oid AND ra.attnum = u.foreign_attnum
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' /* filter */
ORDER BY k.oid, u.position;

SELECT c.oid, k.conname, pg_catalog.pg_get_expr(k.conbin, k.conrelid)
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'c'
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' /* filter */;
