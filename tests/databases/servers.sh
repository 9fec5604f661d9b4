# shellcheck shell=bash
# Source this to start throwaway database servers on loopback. They stop when the shell exits.

scratch=$(mktemp -d)
chmod 755 "$scratch"
trap 'stop_servers; rm -rf "$scratch"' EXIT

# PostgreSQL refuses to run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

postgres_tool() {
  local tools=(/usr/lib/postgresql/*/bin)
  as_owner env PATH="${tools[-1]}:$PATH" "$@"
}

make_certificates() {
  local request=(openssl req -x509 -days 2 -nodes -newkey rsa:2048)
  "${request[@]}" -subj /CN=authority -keyout "$scratch/authority.key" -out "$scratch/authority.crt" 2>/dev/null
  "${request[@]}" -subj /CN=localhost -keyout "$scratch/server.key" -out "$scratch/server.crt" \
    -CA "$scratch/authority.crt" -CAkey "$scratch/authority.key" \
    -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE 2>/dev/null
  export BSCRIPT_TEST_AUTHORITY=$scratch/authority.crt
}

start_postgres() {
  local home=$scratch/postgres
  mkdir "$home"
  echo Sesame-4-tests >"$home/password"
  cp "$scratch"/server.{crt,key} "$home"
  if [ "$(id -u)" = 0 ]; then chown -R postgres "$home"; fi
  postgres_tool initdb --no-sync -D "$home/data" -E UTF8 --locale C -U loader \
    -A scram-sha-256 --pwfile "$home/password" >/dev/null
  BSCRIPT_TEST_POSTGRES=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  postgres_tool pg_ctl -s -w -D "$home/data" -l "$home/log" start -o "-h 127.0.0.1 -p $BSCRIPT_TEST_POSTGRES -k $home \
    -c fsync=off -c ssl=on -c ssl_cert_file=$home/server.crt -c ssl_key_file=$home/server.key"
  export BSCRIPT_TEST_POSTGRES
  postgres_url=postgres://loader:Sesame-4-tests@127.0.0.1:$BSCRIPT_TEST_POSTGRES/postgres
}

# Needs `cargo build` in tests/tds-servers.
start_tds() {
  tests/tds-servers/target/debug/tds-servers "$scratch" >"$scratch/ports" &
  tds_process=$!
  until grep -qs IRIDIUM= "$scratch/ports"; do
    kill -0 "$tds_process"
    sleep 0.1
  done
  set -a
  # shellcheck source=/dev/null
  . "$scratch/ports"
  set +a
}

stop_servers() {
  if [ -n "${tds_process-}" ]; then kill "$tds_process"; fi
  if [ -n "${postgres_url-}" ]; then postgres_tool pg_ctl -s -D "$scratch/postgres/data" -m immediate stop; fi
  unset tds_process postgres_url
}
