"""The `[speech]` table of the settings file."""

from ishara.settings.section import Section


class SpeechSettings(Section, frozen=True, kw_only=True):
    pass
