"""The `[camera]` table of the settings file."""

from ishara.settings.section import Section


class CameraSettings(Section, frozen=True, kw_only=True):
    pass
