-- The columns of the query @P1, whose parameters @P2 declares, as the catalog's rows of columns.
-- The function reports a fault as a row, so its message comes first, in place of a table's id.
SELECT error_message, name,
    CASE WHEN system_type_id = 240 THEN user_type_name ELSE TYPE_NAME(system_type_id) END,
    max_length, precision, scale, is_nullable,
    CASE WHEN is_identity_column = 1 THEN 1 END, 1,
    NULL, CASE WHEN is_computed_column = 1 THEN N'' END,
    CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int)
FROM sys.dm_exec_describe_first_result_set(@P1, @P2, 0)
ORDER BY column_ordinal;
