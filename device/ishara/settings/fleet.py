"""The `[fleet]` table of the settings file."""

from ishara.settings.section import Section


class FleetSettings(Section, frozen=True, kw_only=True):
    pass
