"""Hardware that behaves as its libraries' source says it does."""

import os
from typing import ClassVar

import cv2
import numpy as np


def _mode(size, bit_depth, fps, crop):
    return {"size": size, "bit_depth": bit_depth, "fps": fps, "crop_limits": crop}


IMX219_MODES = [
    _mode(size, bit_depth, fps, crop)
    for bit_depth in (10, 8)
    for size, fps, crop in (
        ((640, 480), 103.33, (1000, 752, 1280, 960)),
        ((1640, 1232), 41.85, (0, 0, 3280, 2464)),
        ((1920, 1080), 47.57, (680, 692, 1920, 1080)),
        ((3280, 2464), 21.19, (0, 0, 3280, 2464)),
    )
]
IMX708_MODES = [
    _mode((1536, 864), 10, 120.13, (768, 432, 3072, 1728)),
    _mode((2304, 1296), 10, 56.03, (0, 0, 4608, 2592)),
    _mode((4608, 2592), 10, 14.35, (0, 0, 4608, 2592)),
]
MODULE = {"Model": "imx219", "Id": "/base/soc/i2c0mux/i2c@1/imx219@10", "Num": 0}
WEBCAM = {"Model": "C270", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825", "Num": 1}


def fake_picamera2():
    """A fresh class after picamera2 0.3.38. It looks at a red wall."""

    class Request:
        def __init__(self, camera):
            self._camera = camera
            camera.lent += 1

        def make_array(self, name):
            stream = self._camera.config[name]
            pixel = {"RGB888": (0, 0, 255), "BGR888": (255, 0, 0), "XBGR8888": (255, 0, 0, 255)}[
                stream["format"]
            ]
            return np.full((*stream["size"][::-1], len(pixel)), pixel, np.uint8)

        def release(self):
            self._camera.lent -= 1

    class Picamera2:
        attached: ClassVar = [MODULE]
        opened: ClassVar = []
        busy = hung = False
        sensor_modes = IMX219_MODES

        @staticmethod
        def global_camera_info():
            return list(Picamera2.attached)

        def __init__(self, camera_num=0):
            self.notifyme_r, self.notifyme_w = os.pipe()
            self.notifymeread = os.fdopen(self.notifyme_r, "rb")
            self.camera_properties = self.attached[camera_num]  # older releases let this IndexError out
            if self.busy:
                raise RuntimeError("Camera __init__ sequence did not complete.")
            self.lent, self.jobs, self.started, self.is_open = 0, 0, False, True
            self.opened.append(self)

        def create_video_configuration(self, main, sensor, controls, buffer_count=6, queue=True):
            main = {"format": "XBGR8888", "size": (1280, 720)} | main
            return {"main": main, "sensor": sensor, "controls": controls, "buffer_count": buffer_count}

        def configure(self, config):
            self.config = config

        def start(self):
            self.started = True

        def capture_request(self, wait=None):
            if self.hung or not self.started or self.lent >= self.config["buffer_count"]:
                assert isinstance(wait, float), "this would wait for ever"
                self.jobs += 1
                raise TimeoutError
            return Request(self)

        def cancel_all_and_flush(self):
            self.jobs = 0

        def stop(self):
            assert not self.jobs, "this would wait for ever behind the hung capture"
            self.started = False

        def close(self):
            self.stop()
            self.notifymeread.close()
            os.close(self.notifyme_w)
            self.is_open = False

    return Picamera2


class FakeUsb:
    """/dev as udev lays it out on a Pi, and cv2.VideoCapture on it."""

    def __init__(self, folder):
        self.dev, self.by_id = folder, folder / "v4l" / "by-id"
        self.by_id.mkdir(parents=True)
        (folder / "video10").touch()  # a codec
        self.captures = []

    def plug(self, name, number):
        for index in (0, 1):
            (self.dev / f"video{number + index}").touch()
            (self.by_id / f"usb-{name}-video-index{index}").symlink_to(f"../../video{number + index}")

    def unplug(self, name):
        for link in self.by_id.glob(f"usb-{name}-*"):
            link.resolve().unlink()
            link.unlink()

    def capture(self, path, api):
        self.captures.append(_Capture(path))
        return self.captures[-1]


class _Capture:
    def __init__(self, path):
        self.path, self.properties = path, {}

    def isOpened(self):
        return os.access(self.path, os.R_OK)

    def grab(self):
        return self.isOpened()

    def set(self, key, value):
        self.properties[key] = value

    def retrieve(self):
        size = self.properties[cv2.CAP_PROP_FRAME_HEIGHT], self.properties[cv2.CAP_PROP_FRAME_WIDTH]
        return True, np.zeros((*size, 3), np.uint8)

    def release(self):
        pass


class FakeBoard:
    """/sys/class on a Pi."""

    def __init__(self, folder):
        self.folder = folder
        self._write("thermal/thermal_zone0/type", "cpu-thermal")
        self._write("hwmon/hwmon0/name", "cpu_thermal")
        self._write("hwmon/hwmon1/name", "rpi_volt")
        self.set(50)

    def _write(self, name, value):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(f"{value}\n")

    def set(self, temperature_c, under_voltage=False):
        self._write("thermal/thermal_zone0/temp", int(temperature_c * 1000))
        self._write("hwmon/hwmon1/in0_lcrit_alarm", int(under_voltage))
