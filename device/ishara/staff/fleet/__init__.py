"""Many terminals on one MQTT broker. Imported only where a broker is configured."""

from ishara.outputs import Post
from ishara.settings import Settings
from ishara.staff.fleet.link import FleetLink


def open_fleet(settings: Settings, post: Post, terminal_id: str) -> FleetLink:
    """Connects in the background; a broker that cannot be reached is posted as a fault."""
    return FleetLink(settings, post, terminal_id)
