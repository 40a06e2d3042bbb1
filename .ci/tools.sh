# shellcheck shell=bash
# Functions that install tools on Debian, unless they are there. Source this file from the root of the clone.

# Installs those of the named Debian packages that are missing.
need_packages() {
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local as_root
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    # Two jobs may get here at once, and apt does not wait for its locks.
    $as_root flock /var/lib/apt apt-get update -qq
    $as_root flock /var/lib/apt env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Puts first on PATH the oldest Rust that Cargo.toml claims, with the targets for WebAssembly and Arm.
use_oldest_rust() {
    use_rust "$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)" wasm32-unknown-unknown aarch64-unknown-linux-gnu
}

# usage: use_rust VERSION TARGET...
use_rust() {
    local version=$1 prefix packages
    shift
    packages=("${@/#/rust-std-}" rust)
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/sparselife-ci/rust-$version
    if [ ! -e "$prefix/complete" ]; then
        if ! type micromamba >/dev/null 2>&1; then
            echo "micromamba is missing. It is needed to install Rust $version from conda-forge." >&2
            return 1
        fi
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]/%/=$version}"
        touch "$prefix/complete"
    fi
    export PATH="$prefix/bin:$PATH"
    # The jobs of one version share their build scripts and macros, and leave the files of the usual Rust alone.
    CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}/rust-$version")
    export CARGO_TARGET_DIR CARGO_INCREMENTAL=0
    rustc --version | grep "^rustc $version"
}
