"""The `[words]` table of the settings file."""

from ishara.settings.section import Section


class WordSettings(Section, frozen=True, kw_only=True):
    pass
