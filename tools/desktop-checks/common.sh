# Shared by the checks that play in a window. Sourcing it moves to an empty folder of the check's own, WORK.
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
need_grapnel
need_packages xvfb xauth xdotool imagemagick

WORK=$TARGET/desktop-checks/$(basename "$0")
rm -rf "$WORK" && mkdir -p "$WORK" && cd "$WORK"
export GAME_FOLDER=$WORK XDG_DATA_HOME=$WORK XDG_CONFIG_HOME=$WORK
printf '[values]\nspeed = 2\n' >content.toml
# No check plays through this machine's speakers.
export ALSA_CONFIG_PATH=$WORK/alsa.conf PULSE_SERVER=unix:$WORK/none
touch "$ALSA_CONFIG_PATH"
# A socket's path must be short.
XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
clean_up() {
    kill $(jobs -p) 2>/dev/null || true
    rm -rf "$XDG_RUNTIME_DIR"
}
trap clean_up EXIT

# Starts an X server that lasts as long as the check.
start_display() {
    Xvfb -screen 0 1280x1024x24 -noreset -displayfd 3 3>display 2>xvfb.log &
    eventually test -s display || die "Xvfb did not start: $(<xvfb.log)"
    export DISPLAY=:$(<display)
}

# Waits for the window with this title or class, and gives it the keyboard and the pointer.
focus() {
    find_window --name --class "$1"
    xdotool windowfocus --sync "$window" mousemove --window "$window" 100 100 sleep 2
}

# volume_is FOLDER LEVEL: whether the newer file of settings there starts with this volume.
volume_is() {
    local newest
    newest=$(ls -t "$1"/settings-?.sav 2>/dev/null | sed -n 1p)
    [[ -n $newest && $(od -An -tu1 -j16 -N1 "$newest" | xargs) == "$2" ]]
}

# Types, scrolls and clicks in the test game, and edits its manifest.
play_test_game() {
    xdotool type --delay 100 'Hi 5!'
    xdotool key ctrl+a click 4 click 4 click 4 click 5 click 2 sleep 1 key Return
    printed 'speed 2, typed "Hi 5!", wheel 2, middle clicks 1'
    printf '[values]\nspeed = 3\n' >draft && mv draft content.toml
    printed Reloaded
    xdotool key Return
    printed 'speed 3'
    printf '[values]\nspeed = 2\n' >content.toml
}

# play_town NAME: from the town's title, turns the camera by the mouse, moves by keys, and pauses.
play_town() {
    local standing turned moved
    press Return
    sleep 3
    standing=$(camera "$1-standing")
    for _ in {1..10}; do xdotool mousemove_relative 20 0 sleep 0.1; done
    turned=$(camera "$1-turned")
    xdotool keydown w keydown space mousedown 1 sleep 2 mouseup 1 keyup space keyup w
    press Escape
    moved=$(camera "$1-paused")
    say "standing $standing; turned $turned; moved $moved"
    [[ ${standing#*along} != "${turned#*along}" ]] || die "$1: the mouse did not turn the camera"
    [[ ${turned%along*} != "${moved%along*}" ]] || die "$1: the keys did not move the player"
    [[ $moved == "$(camera "$1-later")" ]] || die "$1: Esc did not pause"
}
