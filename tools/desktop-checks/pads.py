"""What the test game is told of virtual gamepads. `pads` runs this."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time
import unittest
from pathlib import Path

from virtual_pad import *

PATIENCE_SECONDS = 30


class Pads(unittest.TestCase):
    def setUp(self):
        self.bed = UMockdev.Testbed.new()
        self.addCleanup(delattr, self, "bed")
        self.first = Xbox360(self.bed, 0)
        self.addCleanup(delattr, self, "first")
        command = [os.environ["TEST_GAME"], "play", "--backend", "soft", "--size", "160x90"]
        game = self.game = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(game.kill)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line.strip()) for line in game.stdout]).start()
        # A search fails if any window closes while it looks, as the last test's may.
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(game.pid), "--name", "Test game"]
        self.window = wait_for(lambda: subprocess.run(search, stdout=subprocess.PIPE, text=True).stdout.strip())
        self.tap(self.first, "South", 0)

    def expect(self, *lines):
        self.assertEqual([self.lines.get(timeout=PATIENCE_SECONDS) for _ in lines], list(lines))

    def tap(self, pad, button, number):
        pad.set(button, True)
        self.expect(f"pad {number} pressed {button}")
        pad.set(button, False)
        self.expect(f"pad {number} released {button}")

    def plug(self, make, number):
        pad = make(self.bed, number)
        wait_until_listed(pad)
        return pad

    @contextlib.contextmanager
    def between_two_frames(self):
        self.game.send_signal(signal.SIGSTOP)
        yield
        self.game.send_signal(signal.SIGCONT)

    def press_start(self, pad):
        pad.tap("Start")
        take_screenshot(lambda: pad.tap("Select"))

    def test_every_button_and_axis_of_two_makes(self):
        for number, pad in enumerate([self.first, self.plug(DualShock4, 1)]):
            for button in "South East West North LeftShoulder RightShoulder LeftStick RightStick".split():
                self.tap(pad, button, number)
            for axis, share, rest, button in [
                (LEFT_TRIGGER, 1, 0, "LeftTrigger"), (RIGHT_TRIGGER, 1, 0, "RightTrigger"),
                (HAT_X, 0, 0.5, "PadLeft"), (HAT_X, 1, 0.5, "PadRight"), (HAT_Y, 0, 0.5, "PadUp"), (HAT_Y, 1, 0.5, "PadDown"),
            ]:
                pad.move(axis, share)
                self.expect(f"pad {number} pressed {button}")
                pad.move(axis, rest)
                self.expect(f"pad {number} released {button}")
            for axis, share, sticks in [
                (LEFT_X, 1, "[1, 0] [0, 0]"), (LEFT_Y, 0, "[0, 1] [0, 0]"),
                (RIGHT_X, 0, "[0, 0] [-1, 0]"), (RIGHT_Y, 1, "[0, 0] [0, -1]"),
            ]:
                pad.move(axis, share)
                self.expect(f"pad {number} sticks {sticks}")
                pad.move(axis, 0.5)
                self.expect(f"pad {number} sticks [0, 0] [0, 0]")

    def test_a_worn_stick_takes_no_number(self):
        worn = self.plug(Xbox360, 1)
        worn.move(LEFT_X, 0.6)
        time.sleep(1)
        used = self.plug(DualShock4, 2)
        self.tap(used, "North", 1)

    def test_start_pauses_and_select_takes_a_screenshot(self):
        self.press_start(self.first)
        self.first.tap("West")
        take_screenshot(lambda: self.first.tap("Select"))
        self.press_start(self.first)
        self.tap(self.first, "North", 0)

    def test_unplugging_pauses_lets_go_and_frees_the_number(self):
        self.first.set("West", True)
        self.expect("pad 0 pressed West")
        self.first.unplug()
        self.expect("pad 0 lost")
        other = self.plug(DualShock4, 1)
        self.press_start(other)
        self.expect("pad 0 released West")
        self.tap(other, "North", 0)

    def test_two_pads_may_go_at_once(self):
        second = self.plug(DualShock4, 1)
        self.tap(second, "North", 1)
        with self.between_two_frames():
            self.first.unplug()
            second.unplug()
        self.expect("pad 0 lost", "pad 1 lost")

    def test_two_pads_may_come_at_once_while_another_is_held(self):
        self.first.move(LEFT_Y, 0)
        self.expect("pad 0 sticks [0, 1] [0, 0]")
        self.first.set("South", True)
        self.expect("pad 0 pressed South")
        with self.between_two_frames():
            second = DualShock4(self.bed, 1)
            third = Xbox360(self.bed, 2)
        wait_until_listed(third)
        self.tap(third, "North", 1)
        self.tap(second, "North", 2)
        self.first.move(LEFT_X, 1)
        self.expect("pad 0 sticks [1, 1] [0, 0]")
        self.first.set("South", False)
        self.expect("pad 0 released South")

    def test_the_direction_pad_does_not_stick_when_another_pad_comes(self):
        self.first.move(HAT_X, 0)
        self.expect("pad 0 pressed PadLeft")
        self.plug(DualShock4, 1)
        self.first.move(HAT_X, 0.5)
        self.expect("pad 0 released PadLeft")

    def test_a_pad_that_came_late_rumbles_and_leaves_no_thread_behind(self):
        threads = []
        for number in [1, 2, 3]:
            pad = self.plug(DualShock4, number)
            self.tap(pad, "North", number)
            wait_for(lambda: (40, 19660) in pad.pulses)
            names = [name.read_text() for name in Path(f"/proc/{self.game.pid}/task").glob("*/comm")]
            threads.append(names.count("gilrs\n"))
        self.assertEqual(threads, [threads[0]] * 3)

    def test_a_window_that_was_left_ignores_them(self):
        xdotool("windowfocus", "--sync", self.window, "sleep", 1)
        root = xdotool("search", "--maxdepth", 0, "--name", "")
        xdotool("windowfocus", root, "sleep", 1)
        # These would leave the pause page and play on.
        self.first.tap("Start")
        time.sleep(1)
        self.first.tap("West")
        xdotool("sleep", 1, "windowfocus", "--sync", self.window)
        take_screenshot(lambda: xdotool("key", "F12"))
        self.press_start(self.first)
        self.tap(self.first, "North", 0)


def xdotool(*words):
    return subprocess.check_output(["xdotool", *map(str, words)], text=True, timeout=PATIENCE_SECONDS).strip()


def wait_for(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def wait_until_listed(pad):
    """The game opens a pad when it comes, and again when it then lists them all."""
    wait_for(lambda: pad.times_opened >= 2)


def take_screenshot(press):
    """Once it is saved, the game has taken all that was pressed before it, however busy the machine is."""
    before = set(Path().glob("*.png"))
    time.sleep(0.2)
    press()
    wait_for(lambda: set(Path().glob("*.png")) - before)


unittest.main(verbosity=2, failfast=True)
