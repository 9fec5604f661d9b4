#!/usr/bin/env bash
# Times the import of 5,000 tables of 30 columns beside psql running the same catalog queries.
# Needs PostgreSQL, hyperfine and a release build, whose path is the one optional argument.
set -euo pipefail
bscript=$(realpath "${1:-target/release/bscript}")
cd "$(dirname "$0")/../.."
. tests/databases/servers.sh
make_certificates
start_postgres

psql -Xq "$postgres_url" <<'SQL'
SELECT format('CREATE TABLE t%s (id int PRIMARY KEY, %s)', t, string_agg(
    format('c%s %s', c, (ARRAY['int', 'varchar(50)', 'numeric(9, 2)', 'date', 'boolean NOT NULL'])[c % 5 + 1]), ', '))
FROM generate_series(1, 5000) t, generate_series(2, 30) c GROUP BY t
\gexec
ANALYZE;
SQL
cat >"$scratch/import.biml" <<'BIML'
<#@ output extension=".txt" #>
<# let columns = 0; for table in schema(env("DATABASE")) { columns += table.columns.len(); } #>
<#= columns #>
BIML
export DATABASE=$postgres_url
test "$("$bscript" expand "$scratch/import.biml")" = 150000

# The driver turns JIT off for its session, which helps psql as much.
PGOPTIONS='-c jit=off' hyperfine --warmup 2 --shell none \
  -n psql "psql -XAq -o /dev/null -f crates/host/src/postgres/catalog.sql $postgres_url" \
  -n bscript "$bscript expand $scratch/import.biml"
