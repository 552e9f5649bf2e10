"""Gamepads as Linux's evdev drivers show them, in a umockdev test bed."""

import os
import struct

import gi

gi.require_version("UMockdev", "1.0")
from gi.repository import UMockdev

EV_SYN, EV_KEY, EV_ABS, EV_FF = 0, 1, 3, 0x15
LEFT_X, LEFT_Y, LEFT_TRIGGER, RIGHT_X, RIGHT_Y, RIGHT_TRIGGER = range(6)
HAT_X, HAT_Y = 0x10, 0x11
# The numbers of evdev's requests. The last two have a type of event or an axis added.
EVIOCGID, EVIOCGNAME, EVIOCGBIT, EVIOCGABS = 0x02, 0x06, 0x20, 0x40
# The request that loads an effect into a pad, and the effects of one with a motor: rumble, three waves and gain.
EVIOCSFF = 0x80
EFFECTS = [0x50, 0x58, 0x59, 0x5A, 0x60]
# The bit of a request that has an answer.
READS = 1 << 31

SHARED_BUTTONS = {
    "South": 0x130, "East": 0x131, "LeftShoulder": 0x136, "RightShoulder": 0x137,
    "Select": 0x13A, "Start": 0x13B, "Home": 0x13C, "LeftStick": 0x13D, "RightStick": 0x13E,
}


class Pad(UMockdev.IoctlBase):
    """A pad that is plugged in. A subclass has its name, its USB ids, its buttons' codes and its sticks' range."""

    def __init__(self, bed, number):
        super().__init__()
        self.bed = bed
        self.times_opened = 0
        # The milliseconds and the weak motor's strength of each effect that it has been given.
        self.pulses = []
        self.node = f"/dev/input/event{number}"
        self.syspath = f"/sys/devices/virtual/input/input{number}/event{number}"
        self.ranges = {
            **dict.fromkeys([LEFT_X, LEFT_Y, RIGHT_X, RIGHT_Y], self.stick_range),
            **dict.fromkeys([LEFT_TRIGGER, RIGHT_TRIGGER], (0, 255)),
            **dict.fromkeys([HAT_X, HAT_Y], (-1, 1)),
        }
        # Until udev calls it a joystick, nothing opens the node, whose requests are not yet answered.
        bed.add_from_string(
            f"P: {self.syspath.removeprefix('/sys')}\nN: input/event{number}\nE: DEVNAME={self.node}\n"
            f"E: SUBSYSTEM=input\nA: dev=13:{64 + number}\n"
        )
        bed.attach_ioctl(self.node, self)
        bed.set_property(self.syspath, "ID_INPUT_JOYSTICK", "1")
        bed.uevent(self.syspath, "add")

    def unplug(self):
        self.bed.uevent(self.syspath, "remove")
        self.bed.remove_device(self.syspath)

    def do_handle_ioctl(self, client):
        request = client.get_request()
        size = request >> 16 & 0x3FFF
        if request & 0xFF == EVIOCSFF:
            self.pulses.append(struct.unpack_from("10xH6xH", client.get_arg().resolve(0, size).retrieve()))
        elif request & READS:
            client.get_arg().resolve(0, size).update(0, self.answer(request & 0xFF, size).ljust(size, b"\0"))
        client.complete(0, 0)
        return True

    def answer(self, request, size):
        bits = lambda codes: sum(1 << code for code in codes).to_bytes(size, "little")
        if request == EVIOCGID:
            self.times_opened += 1
            return struct.pack("4H", 3, *self.ids)
        if request == EVIOCGNAME:
            return self.name.encode()
        if request == EVIOCGBIT + EV_KEY:
            return bits(self.buttons.values())
        if request == EVIOCGBIT + EV_ABS:
            return bits(self.ranges)
        if request == EVIOCGBIT + EV_FF:
            return bits(EFFECTS)
        if request - EVIOCGABS in self.ranges:
            return struct.pack("3i", 0, *self.ranges[request - EVIOCGABS])
        return b""

    def send(self, kind, code, value):
        events = [(kind, code, value), (EV_SYN, 0, 0)]
        os.write(self.bed.get_dev_fd(self.node), b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))

    def set(self, button, is_down):
        self.send(EV_KEY, self.buttons[button], is_down)

    def tap(self, button):
        self.set(button, True)
        self.set(button, False)

    def move(self, axis, share):
        """Puts an axis this share of the way from its least value to its greatest."""
        least, most = self.ranges[axis]
        self.send(EV_ABS, axis, round(least + share * (most - least)))


class Xbox360(Pad):
    name = "Microsoft X-Box 360 pad"
    ids = (0x045E, 0x028E, 0x0114)
    # This driver goes by the letters X and Y, whose codes are those of north and west.
    buttons = {**SHARED_BUTTONS, "West": 0x133, "North": 0x134}
    stick_range = (-32768, 32767)


class DualShock4(Pad):
    name = "Sony Interactive Entertainment Wireless Controller"
    ids = (0x054C, 0x09CC, 0x8111)
    buttons = {**SHARED_BUTTONS, "North": 0x133, "West": 0x134, "L2": 0x138, "R2": 0x139}
    stick_range = (0, 255)
