"""find_sound.py WAV RAW GAIN: fails unless the 16-bit samples in RAW include all of the sound in WAV, times GAIN."""

import sys
import wave
from array import array

with wave.open(sys.argv[1]) as file:
    sound = array("h", file.readframes(file.getnframes()))
with open(sys.argv[2], "rb") as file:
    raw = file.read()
heard = array("h", raw[: len(raw) // 2 * 2])
gain = float(sys.argv[3])

audible = [index for index, sample in enumerate(sound) if sample]
sound = sound[audible[0] : audible[-1] + 1]


def is_heard_at(index):
    for sample in sound:
        # Each of the two was rounded to a whole number.
        while index < len(heard) and abs(heard[index] - sample * gain) >= 2:
            # A busy machine leaves gaps of silence.
            if heard[index]:
                return False
            index += 1
        index += 1
    return index <= len(heard)


sys.exit(not any(is_heard_at(index) for index in range(1, len(heard)) if heard[index] and not heard[index - 1]))
