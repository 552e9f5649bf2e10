# Shared by ./dev and by the `package` and `check` scripts of each shell. Sourcing it moves to the repository's root.
set -euo pipefail
CALLER=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ROOT=$PWD
TARGET=${CARGO_TARGET_DIR:-$ROOT/target}
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/grapnel
# The newest compiler that the `psp` crate builds on. All cross builds use it.
CROSS_VERSION=1.96

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@"; exit 2; }
have() { command -v "$1" >/dev/null; }

# Installs whichever of these Debian packages are missing. Other systems must bring their own.
need_packages() {
    have apt-get || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs what the desktop build needs, and sets FEATURES to the cargo features that can be built.
need_desktop() {
    have cargo || die "Rust is missing: install it from https://rustup.rs"
    FEATURES=grapnel/sound,grapnel/gamepad
    [[ $OSTYPE == linux* ]] || return 0
    need_packages g++ pkg-config libasound2-dev libudev-dev libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 || true
    if ! pkg-config --exists alsa libudev 2>/dev/null; then
        say "building without sound and gamepads: the ALSA and udev headers are missing"
        FEATURES=
    fi
}

# Sets GRAPNEL to the desktop program, built if need be.
need_grapnel() {
    [[ -z ${GRAPNEL:-} ]] || return 0
    need_desktop
    cargo build --release --locked --features "$FEATURES"
    export GRAPNEL=$TARGET/release/grapnel
}

# Sets GRAPNEL_CROSS to the `bin` folder of a compiler with the standard library's source and wasm32.
need_cross() {
    [[ -z ${GRAPNEL_CROSS:-} ]] || return 0
    local conda=$TOOLS/rust-$CROSS_VERSION
    if [[ -d $conda/lib/rustlib/src ]]; then
        export GRAPNEL_CROSS=$conda/bin
    elif have rustup && say "asking rustup for Rust $CROSS_VERSION" &&
        rustup toolchain install "$CROSS_VERSION" --no-self-update --profile minimal \
            --component rust-src,clippy --target wasm32-unknown-unknown >&2; then
        GRAPNEL_CROSS=$(dirname "$(rustup which --toolchain "$CROSS_VERSION" cargo)")
        export GRAPNEL_CROSS
    else
        have micromamba || die "cross builds need Rust $CROSS_VERSION with rust-src, from rustup or through micromamba"
        say "installing Rust $CROSS_VERSION from conda-forge in $conda"
        micromamba create -qy -p "$conda" -c conda-forge {rust,rust-src,rust-std-wasm32-unknown-unknown}="$CROSS_VERSION" >&2
        export GRAPNEL_CROSS=$conda/bin
    fi
}

# Runs the cross compiler's cargo, with unstable flags such as -Zbuild-std allowed.
cross() {
    need_cross
    PATH=$GRAPNEL_CROSS:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$TARGET/cross cargo "$@"
}

# need_tool PROGRAM CRATE VERSION [CARGO_INSTALL_ARGUMENTS...]: puts a crate's program on the PATH.
need_tool() {
    local program=$1 crate=$2 version=$3 home=$TOOLS/$2-$3
    shift 3
    if [[ ! -x $home/bin/$program ]]; then
        say "installing $crate $version in $home"
        cargo install --quiet --debug "$crate" --version "$version" --root "$home" "$@"
    fi
    PATH=$home/bin:$PATH
}

# Installs Chromium and its driver for node, which scripts then load with `require('playwright-core')`.
need_browser() {
    need_packages chromium
    have npm || need_packages nodejs npm
    have chromium || [[ -n ${CHROMIUM:-} ]] || die "Chromium is missing: install it, or set CHROMIUM to its path"
    export CHROMIUM=${CHROMIUM:-$(command -v chromium)} NODE_PATH=$TOOLS/node/node_modules
    if [[ ! -d $NODE_PATH/playwright-core ]]; then
        say "installing playwright-core in $TOOLS/node"
        npm install --silent --prefix "$TOOLS/node" playwright-core@1
    fi
}

# choose_pack PROFILE [--pack F]: sets WORLD to the arguments that name the world to package.
choose_pack() {
    WORLD=(--profile "$1")
    case ${2:-} in
    "") ;;
    --pack)
        [[ $# == 3 ]] || die "--pack takes one file"
        [[ $3 == /* ]] && PACK=$3 || PACK=$CALLER/$3
        WORLD=(--pack "$PACK")
        ;;
    *) die "unknown argument $2" ;;
    esac
    need_grapnel
}

# Writes the pack that `choose_pack` chose to a file, after checking that it opens.
write_pack() {
    if [[ -n ${PACK:-} ]]; then
        "$GRAPNEL" inspect "$PACK" >/dev/null
        cp "$PACK" "$1"
    else
        "$GRAPNEL" cook "${WORLD[@]}" --out "$1" >/dev/null
        rm "$1.json"
    fi
}
