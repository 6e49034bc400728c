# shellcheck shell=bash
# Sourced by the scripts: finds what building and running mantic needs, and installs what is missing.
# All of it prints to standard error, because standard output carries mantic's report.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034  # for the scripts that source this
tools=${MANTIC_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mantic-tools}

fail() {
  echo "error: $*" >&2
  exit 3
}

has() {
  command -v "$1" >/dev/null 2>&1
}

# apt_install WHAT PACKAGE...: installs the first of the packages that apt knows.
apt_install() {
  local what=$1 package as_root=(env DEBIAN_FRONTEND=noninteractive)
  shift
  has apt-get || fail "$what is missing. Install it with your system's package manager, then run this again."
  if [ "$(id -u)" != 0 ]; then
    has sudo || fail "$what is missing. As root, run: apt-get install $1"
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing $what" >&2
  # One broken third-party source fails the update, and need not fail the installation.
  "${as_root[@]}" apt-get update -qq >&2 || true
  for package in "$@"; do
    if "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$package" ca-certificates >&2; then
      return
    fi
  done
  fail "could not install $what. Install it yourself, then run this again."
}

rust_is_recent() {
  local needed found
  needed=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' "$root/Cargo.toml")
  found=$(cargo --version 2>/dev/null | sed -n 's/^cargo 1\.\([0-9]*\).*/\1/p')
  [ "${found:-0}" -ge "$needed" ]
}

ensure_rust() {
  has cc || apt_install "a C linker" build-essential
  rust_is_recent && return
  export PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  rust_is_recent && return
  echo "Installing Rust" >&2
  if has rustup; then
    rustup toolchain install stable --profile minimal --no-self-update >&2 || true
  else
    has curl || apt_install curl curl
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
      sh -s -- -y --profile minimal --no-modify-path >&2 || true
  fi
  # For this run only: the user's default toolchain stays as it is.
  export RUSTUP_TOOLCHAIN=stable
  rust_is_recent || fail "could not install a recent Rust. Install it with rustup, then run this again."
}

# jdk_is_recent JAVAC
jdk_is_recent() {
  local feature
  feature=$("$1" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  [ "${feature:-0}" -ge 17 ]
}

use_installed_jdk() {
  local home
  for home in /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if jdk_is_recent "$home/bin/javac"; then
      echo "Using the JDK in $home" >&2
      export JAVA_HOME=$home PATH=$home/bin:$PATH
      return
    fi
  done
  return 1
}

ensure_jdk() {
  jdk_is_recent "${JAVA_HOME:+$JAVA_HOME/bin/}javac" && return
  use_installed_jdk && return
  apt_install "a JDK 17 or later" openjdk-{17,21,25}-jdk-headless
  use_installed_jdk || fail "no JDK 17 or later was found. Set JAVA_HOME to one."
}

# ensure_python_packages FOLDER PIN...: makes a virtual environment there, unless it has these already.
ensure_python_packages() {
  local environment=$1
  shift
  [ "$(cat "$environment/pins" 2>/dev/null)" = "$*" ] && return
  python3 -c 'import ensurepip' 2>/dev/null || apt_install "Python with venv" python3-venv
  echo "Installing $*" >&2
  python3 -m venv --clear "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 || fail "could not install $*"
  echo "$*" >"$environment/pins"
}

ensure_prerequisites() {
  has git || apt_install git git
  ensure_jdk
  has mvn || apt_install Maven maven
  ensure_rust
}
