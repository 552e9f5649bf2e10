# Shared by ./dev and by the scripts that check things. Sourcing it moves to the repository's root.
set -euo pipefail
CALLER=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ROOT=$PWD
TARGET=${CARGO_TARGET_DIR:-$ROOT/target}
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/grapnel

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@"; exit 2; }
have() { command -v "$1" >/dev/null; }

# Runs a command on an X server of its own. By default that restarts when its last window closes, and refuses the next.
with_display() { xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' "$@"; }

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
    FEATURES=grapnel/sound,grapnel/gamepad,grapnel/shared-build
    [[ $OSTYPE == linux* ]] || return 0
    need_packages g++ pkg-config libssl-dev libasound2-dev libudev-dev libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 || true
    if ! pkg-config --exists alsa libudev 2>/dev/null; then
        say "building without sound and gamepads: the ALSA and udev headers are missing"
        FEATURES=grapnel/shared-build
    fi
}

# Installs Mesa's CPU drivers, which let wgpu and gles2 run without a GPU.
need_drivers() { need_packages libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri; }

# Sets GRAPNEL to the desktop program, built if need be.
need_grapnel() {
    [[ -z ${GRAPNEL:-} ]] || return 0
    need_desktop
    cargo build --release --locked --features "$FEATURES"
    export GRAPNEL=$TARGET/release/grapnel
}

# Sets TEST_GAME to the game that prints what it is given, built if need be.
need_test_game() {
    [[ -z ${TEST_GAME:-} ]] || return 0
    need_desktop
    cargo build --release --locked --manifest-path "$ROOT/Cargo.toml" --package test-game --features "${FEATURES//grapnel/grapnel-desktop}"
    export TEST_GAME=$TARGET/release/test-game
}

# need_game NAME: sets GAME to the desktop program of a game in this workspace, built if need be.
need_game() {
    if [[ $1 == town || $1 == grapnel ]]; then
        need_grapnel
        GAME=$GRAPNEL
    else
        need_desktop
        cargo build --release --locked --package "$1" --features "${FEATURES//grapnel/grapnel-desktop}"
        GAME=$TARGET/release/$1
    fi
}

# server_cargo COMMAND [ARGUMENTS]: runs cargo in the server's own workspace.
server_cargo() {
    need_packages pkg-config libssl-dev
    cargo "$1" --locked --manifest-path "$ROOT/apps/server/Cargo.toml" --target-dir "$TARGET/server" "${@:2}"
}

# Sets GRAPNEL_SERVER to the server, built if need be. Unoptimised, it is ready sooner and is enough for one machine.
need_server() {
    [[ -z ${GRAPNEL_SERVER:-} ]] || return 0
    server_cargo build
    export GRAPNEL_SERVER=$TARGET/server/debug/grapnel-server
}

# Sets GRAPNEL_CROSS to the `bin` folder of the compiler that packaging uses.
need_cross() {
    [[ -z ${GRAPNEL_CROSS:-} ]] || return 0
    need_grapnel
    GRAPNEL_CROSS=$("$GRAPNEL" package --print-toolchain)
    export GRAPNEL_CROSS
}

# Runs the cross compiler's cargo, with unstable flags such as -Zbuild-std allowed.
cross() {
    need_cross
    PATH=$GRAPNEL_CROSS:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$TARGET/cross cargo "$@"
}

# cargo_for TARGET COMMAND [ARGUMENTS]: runs cargo for another desktop. If rustup cannot fetch that target's standard
# library, the cross compiler builds it.
cargo_for() {
    if rustup --quiet target add "$1"; then
        cargo "$2" --locked --target "$1" "${@:3}"
    else
        need_cross
        PATH=$GRAPNEL_CROSS:$PATH RUSTC_BOOTSTRAP=1 cargo "$2" -Zbuild-std --locked --target "$1" "${@:3}"
    fi
}

# Installs Chromium and its driver.
need_browser() {
    need_packages chromium
    have chromium || [[ -n ${CHROMIUM:-} ]] || die "Chromium is missing: install it, or set CHROMIUM to its path"
    export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    need_playwright 1
}

# need_playwright VERSION: installs the browsers' driver, which scripts then load with `require('playwright-core')`.
need_playwright() {
    have npm || need_packages nodejs npm
    local prefix=$TOOLS/playwright-$1
    export NODE_PATH=$prefix/node_modules
    if [[ ! -d $NODE_PATH/playwright-core ]]; then
        say "installing playwright-core in $prefix"
        npm install --silent --prefix "$prefix" "playwright-core@$1"
    fi
}

# Runs a command until it succeeds, for up to a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

# Sets `window` to the visible window that `xdotool search` finds with these arguments, once there is one. A search
# fails outright if any window closes while it looks, so its own --sync is not enough.
find_window() {
    window=$(eventually xdotool search --onlyvisible "$@") || die "no window matches $*"
}

# Ends these jobs, and waits for them.
stop() {
    kill "$@" || true
    wait "$@" || true
}

# Presses F12, waits for the picture and the capture that the game saves in this folder, and gives them this name.
screenshot() {
    xdotool key F12
    eventually has_screenshot || die "F12 saved nothing in $PWD"
    mv ./*-001.png "$1.png" && mv ./*-001.capture "$1.capture"
}
has_screenshot() { [[ -f $(echo ./*-001.png) && -f $(echo ./*-001.capture) ]]; }

# Takes a screenshot of this name, and prints where its camera is and where that looks.
camera() {
    screenshot "$1"
    "$GRAPNEL" inspect "$1.capture" | grep -o 'from \[[^]]*\] along \[[^]]*\]' | sed -n 1p
}

# Taps keys, each in a frame of its own however busy the machine is: a screenshot shows that the game has taken it.
press() {
    for key; do
        xdotool key "$key" sleep 0.2
        screenshot pressed
    done
}

# Waits until the file `log` has this text.
printed() { eventually grep -qF "$1" log || die "the game did not print $1, but: $(<log)"; }
