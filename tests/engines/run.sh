#!/bin/sh
# Checks vs_sql's dialects in PostgreSQL, DuckDB and Spark, and the PySpark recipe, with the engines
# on this machine alone. `make engines` installs them and calls: run.sh CONDA_FOLDER LIBRARY
#
#   DATA=dir        also check the tables that dir/tasks.tsv lists
#   TASKS='a b'     of those, only these
#   ENGINES='...'   only some of postgresql, duckdb and spark
set -eu
cd "$(dirname "$0")/../.."
conda=$1

# PostgreSQL refuses to run as root. It listens only on a socket in a private folder.
server=$(find /usr/lib/postgresql -name pg_ctl | sort -V | tail -n 1)
PGHOST=$(mktemp -d)
as_owner=
if [ "$(id -u)" = 0 ]; then
  chown postgres "$PGHOST"
  as_owner="runuser -u postgres --"
fi
pg_ctl() { (cd "$PGHOST" && $as_owner "$server" -s -D data "$@"); }
trap 'pg_ctl -m immediate stop || true; rm -rf "$PGHOST"' EXIT
trap 'exit 1' HUP INT TERM
unset PGSERVICE PGHOSTADDR
export PGHOST PGPORT=5432 PGUSER=vs PGDATABASE=postgres PGCLIENTENCODING=UTF8
pg_ctl initdb -o '--auth=trust --username=vs --encoding=UTF8 --locale=C.UTF-8 --no-sync'
pg_ctl start -l log -o "-c listen_addresses='' -k '$PGHOST' -c fsync=off -c jit=off"

PATH=$conda/bin:$PATH JAVA_HOME=$conda/lib/jvm SPARK_LOCAL_IP=127.0.0.1 PYTHONDONTWRITEBYTECODE=1 \
  PYTHONPATH=$PWD/sql "$conda/bin/python" tests/engines/check.py "$2"
