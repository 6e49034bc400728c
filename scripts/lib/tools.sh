# shellcheck shell=bash
# Sourced after setup.sh: the programs that only the tests and the linters need.

# ensure_from_conda PROGRAM VERSION: puts it on PATH. It brings no JDK of its own.
ensure_from_conda() {
  local home=${tools:?}/$1-$2 installer
  if [ ! -x "$home/bin/$1" ]; then
    installer=$(type -P micromamba mamba conda | head -n 1) || true
    [ -n "$installer" ] || fail "$1 comes from conda-forge. Install micromamba, then run this again."
    "$installer" create --quiet --yes --no-deps --prefix "$home" --override-channels --channel conda-forge \
      "$1=$2" >&2 || fail "could not install $1 $2"
  fi
  export PATH=$home/bin:$PATH
}

# What GitHub's runners have.
ensure_action_tools() {
  has curl || apt_install curl curl
  has jq || apt_install jq jq
}

ensure_report_checkers() {
  has chromium || apt_install Chromium chromium
  /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || apt_install "a JSON Schema validator" python3-jsonschema
}
