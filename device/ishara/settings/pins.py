"""The `[pins]` table of the settings file."""

from ishara.settings.section import Section


class PinSettings(Section, frozen=True, kw_only=True):
    pass
