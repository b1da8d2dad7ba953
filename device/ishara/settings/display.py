"""The `[display]` table of the settings file."""

from ishara.settings.section import Section


class DisplaySettings(Section, frozen=True, kw_only=True):
    pass
