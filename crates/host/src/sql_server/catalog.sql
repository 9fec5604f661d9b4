SELECT o.object_id, s.name, o.name, CASE WHEN o.type = 'V' THEN 1 ELSE 0 END
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 /* filter */;

-- An alias type gives the type that it stands for. All CLR types share the system type 240.
SELECT o.object_id, c.name,
    TYPE_NAME(CASE WHEN c.system_type_id = 240 THEN c.user_type_id ELSE c.system_type_id END),
    c.max_length, c.precision, c.scale, c.is_nullable,
    CAST(i.seed_value AS decimal(38, 0)), CAST(i.increment_value AS decimal(38, 0)),
    d.definition, x.definition, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int)
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.columns c ON c.object_id = o.object_id
LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
LEFT JOIN sys.computed_columns x ON x.object_id = c.object_id AND x.column_id = c.column_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 /* filter */
ORDER BY o.object_id, c.column_id;

-- Types 1 and 2 are row-store indexes, and 7 the hash indexes of memory-optimised tables. A column
-- that is neither in the key nor included only partitions the index.
SELECT o.object_id, i.name,
    CASE WHEN i.is_primary_key = 1 THEN N'p' WHEN i.is_unique_constraint = 1 THEN N'u' ELSE N'i' END,
    i.is_unique, CASE WHEN i.type = 1 THEN 1 ELSE 0 END, i.filter_definition,
    c.name, k.is_descending_key, k.is_included_column
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.indexes i ON i.object_id = o.object_id
JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND i.type IN (1, 2, 7) AND i.is_hypothetical = 0
    AND (k.key_ordinal > 0 OR k.is_included_column = 1) /* filter */
ORDER BY o.object_id, i.index_id, k.key_ordinal, k.index_column_id;

SELECT o.object_id, f.name, c.name, rs.name, r.name, rc.name
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.foreign_keys f ON f.parent_object_id = o.object_id
JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
JOIN sys.columns c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
JOIN sys.objects r ON r.object_id = k.referenced_object_id
JOIN sys.schemas rs ON rs.schema_id = r.schema_id
JOIN sys.columns rc ON rc.object_id = k.referenced_object_id AND rc.column_id = k.referenced_column_id
WHERE o.is_ms_shipped = 0 /* filter */
ORDER BY f.object_id, k.constraint_column_id;

SELECT o.object_id, k.name, k.definition
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.check_constraints k ON k.parent_object_id = o.object_id
WHERE o.is_ms_shipped = 0 /* filter */;
