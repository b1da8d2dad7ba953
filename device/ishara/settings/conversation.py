"""The `[conversation]` table of the settings file."""

from ishara.settings.section import Section


class ConversationSettings(Section, frozen=True, kw_only=True):
    pass
