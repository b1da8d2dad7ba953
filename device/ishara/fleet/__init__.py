"""Many terminals on one MQTT broker. Imported only where a broker is configured."""

from ishara.fleet.link import FleetLink
from ishara.outputs import Post
from ishara.settings import Settings


def open_fleet(settings: Settings, post: Post, terminal_id: str) -> FleetLink:
    """Connects in the background; a broker that cannot be reached is posted as a fault."""
    return FleetLink(settings, post, terminal_id)
