"""The Pi's own sensors. On other machines they read as nothing."""

from pathlib import Path

SYS = Path("/sys/class")


def _reading(folders: str, name_file: str, name: str, value_file: str) -> int | None:
    try:
        for folder in SYS.glob(folders):
            if (folder / name_file).read_text().strip() == name:
                return int((folder / value_file).read_text())
    except (OSError, ValueError):
        pass
    return None


def temperature_c() -> float | None:
    millidegrees = _reading("thermal/thermal_zone*", "type", "cpu-thermal", "temp")
    return None if millidegrees is None else round(millidegrees / 1000, 1)


def under_voltage() -> bool:
    """Whether the supply has sagged in the last two seconds."""
    return bool(_reading("hwmon/hwmon*", "name", "rpi_volt", "in0_lcrit_alarm"))
