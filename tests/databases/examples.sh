# shellcheck shell=bash disable=SC2154
# Runs the examples against the servers of servers.sh, stops those, and replays the recordings.

bscript=${CARGO_TARGET_DIR:-target}/debug/bscript
tds_string="Provider=MSOLEDBSQL;Data Source=127.0.0.1,$BSCRIPT_TEST_IRIDIUM;User ID=loader;Password=Sesame-4-tests"
exports=examples/flat-file-export/export.biml
staging=(examples/staging-from-schema/{environment,tables,loads}.biml)

run_sql() {
  echo '<#@ output extension=".txt" #><# let rows = query(env("DATABASE"), read_text(env("SQL"))); #>' >"$scratch/run.biml"
  DATABASE=$1 SQL=$PWD/$2 "$bscript" expand --allow-sql-write "$scratch/run.biml" >/dev/null
}

psql -Xq "$postgres_url" -c 'CREATE DATABASE library'
library_url=${postgres_url%/*}/library
run_sql "$library_url" examples/staging-from-schema/library.sql
"$bscript" build "${staging[@]}" --connection "Source=$library_url" --record "$scratch/staging.json" --out "$scratch/live"

declare -A strings=([tds]=$tds_string [postgres]=$postgres_url)
"$bscript" expand $exports >"$scratch/expected.xml"
for server in "${!strings[@]}"; do
  run_sql "${strings[$server]}" examples/flat-file-export/catalog.sql
  "$bscript" expand $exports --connection "catalog=${strings[$server]}" --record "$scratch/$server.json" | cmp - "$scratch/expected.xml"
done

# A run that fails leaves neither output nor a snapshot.
if "$bscript" expand $exports --connection "catalog=${postgres_url/Sesame/Barley}" \
  --record "$scratch/failed.json" -o "$scratch/failed.xml" 2>"$scratch/failed.log"; then exit 1; fi
test "$(grep -c 'error\[connection-failed\]' "$scratch/failed.log")" = 1
test ! -e "$scratch/failed.json"
test ! -e "$scratch/failed.xml"

# Nor does one whose connection is dropped after many rows: here the server ends its own session.
cat >"$scratch/dropped.biml" <<'BIML'
<#@ output extension=".txt" #>
<#= query(env("DATABASE"), `SELECT n, CASE WHEN n = 50000 THEN pg_terminate_backend(pg_backend_pid()) END AS ended
    FROM generate_series(1, 100000) n`).len() #>
BIML
if DATABASE=$postgres_url "$bscript" expand --allow-sql-write "$scratch/dropped.biml" \
  --record "$scratch/failed.json" -o "$scratch/failed.xml" 2>"$scratch/dropped.log"; then exit 1; fi
grep -q 'lost the connection' "$scratch/dropped.log"
test ! -e "$scratch/failed.json"
test ! -e "$scratch/failed.xml"

stop_servers
for server in "${!strings[@]}"; do
  "$bscript" expand $exports --snapshot "$scratch/$server.json" | cmp - "$scratch/expected.xml"
done
"$bscript" build "${staging[@]}" --snapshot "$scratch/staging.json" --out "$scratch/replayed"
diff -r "$scratch/live" "$scratch/replayed"
if grep -e -4-tests "$scratch"/*.json "$scratch/failed.log"; then exit 1; fi
echo "The examples ran against both servers, and replayed without them."
