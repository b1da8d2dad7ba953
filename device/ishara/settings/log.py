"""The `[log]` table of the settings file."""

from ishara.settings.section import Section


class LogSettings(Section, frozen=True, kw_only=True):
    pass
