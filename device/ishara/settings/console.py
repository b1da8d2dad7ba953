"""The `[console]` table of the settings file."""

from ishara.settings.section import Section


class ConsoleSettings(Section, frozen=True, kw_only=True):
    pass
