# A sound server whose only speaker is the file `heard.raw`. Source it after common.sh.
need_packages pulseaudio pulseaudio-utils libasound2-plugins
export PULSE_SERVER=unix:$XDG_RUNTIME_DIR/speaker
echo 'pcm.default { type pulse }' >"$ALSA_CONFIG_PATH"

start_speaker() {
    HOME=$WORK pulseaudio -n --exit-idle-time=-1 --disable-shm --log-target=file:pulse.log \
        -L "module-native-protocol-unix socket=${PULSE_SERVER#unix:} auth-anonymous=1" \
        -L 'module-null-sink sink_name=speaker format=s16le rate=48000 channels=2' 2>/dev/null &
    speaker=$!
    eventually pactl info &>/dev/null || die "PulseAudio did not start: $(<pulse.log)"
    parec --device=speaker.monitor --format=s16le --rate=48000 --channels=2 --latency-msec=100 >heard.raw 2>/dev/null &
}

stop_speaker() { stop $speaker; }

# Writes `expected.wav` with the test game that this command runs.
record_coin() {
    printf 'extends = "desktop"\ngame.sound_rate = 48000\n' >speaker.toml
    "$@" sim --profile speaker.toml --ticks 60 --wav expected.wav >/dev/null
}

# Has the test game play its coin, and says whether the speaker gets every sample of the one in `expected.wav`.
# A busy machine may leave a gap in one, so there are several tries.
hears_coin() {
    for _ in {1..8}; do
        xdotool key F2 sleep 2
        # A recording is at full volume, and a new player's setting is 8 of 10, which is squared.
        python3 "$ROOT/tools/desktop-checks/find_sound.py" expected.wav heard.raw 0.64 && return
    done
    return 1
}
