# shellcheck shell=bash
# Sourced after setup.sh: the PostgreSQL server that tests start for themselves.

ensure_postgres() {
  has openssl || apt_install OpenSSL openssl
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install PostgreSQL postgresql
}
