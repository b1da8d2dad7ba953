"""CPU time of drawing a visit at each size of screen, without the display's own driver."""

import time
from collections.abc import Sequence

import click

from ishara.core.events import Event
from ishara.core.view import View
from ishara.drawing.signer import FRAMES_PER_S
from ishara.outputs.screen.renderer import Renderer
from ishara.packs.pack import load_packs
from ishara.settings.display import DisplaySettings
from ishara.tools.demo import KIOSK, play
from ishara.vision.nets.store import ensure_networks

SIZES = ((128, 64), (240, 240), (1920, 1080))


class Views(list[View]):
    def publish(self, events: Sequence[Event], view: View) -> None:
        self.append(view)

    def close(self) -> None:
        pass


@click.command(help=__doc__)
@click.option(
    "--text", default="GATE PAPADIMITRAKOPOULOUS", show_default=True, help="What the visitor spells."
)
def main(text: str) -> None:
    ensure_networks()
    views = Views()
    list(play(text, load_packs(KIOSK.packs), outputs=[views]))
    redraws_per_s = DisplaySettings().max_redraws_per_s
    drawn = views[:: round(FRAMES_PER_S / redraws_per_s)]
    click.echo("| Size | First picture | A redraw | Share of one core |\n|---|---|---|---|")
    for size in SIZES:
        renderer, times_ms = Renderer(size, monochrome=size == SIZES[0]), []
        for number, view in enumerate(drawn):
            began_s = time.process_time()
            renderer.draw(view, number / redraws_per_s)
            times_ms.append((time.process_time() - began_s) * 1000)
        mean_ms = sum(times_ms[1:]) / len(times_ms[1:])
        click.echo(
            f"| {size[0]}x{size[1]} | {times_ms[0]:.0f} ms | {mean_ms:.2f} ms "
            f"| {mean_ms * redraws_per_s / 1000:.1%} |"
        )


if __name__ == "__main__":
    main()
