"""`ishara bench`"""

import click

from ishara.tools.cli.group import json_option, packs_option, print_json


@click.command("bench")
@packs_option
@click.option("--seconds", type=click.FloatRange(1, 600), default=5, show_default=True, help="Of each scene.")
@json_option
def command(packs: tuple[str, ...], seconds: float, as_json: bool) -> None:
    """Time this board on drawn scenes, against MediaPipe's float networks run as MediaPipe runs them."""
    from ishara.packs.pack import load_packs
    from ishara.settings import Settings
    from ishara.tools.bench import timing as bench
    from ishara.vision.nets.store import ensure_networks

    loaded = load_packs(packs or Settings().packs)
    ensure_networks()
    if not as_json:
        click.echo(f"{'Scene':28}{'CPU a frame':>12}{'99th pct.':>12}{'Reference':>12}{'Less CPU':>10}")
    for timing in bench.time_scenes(loaded, seconds):
        if as_json:
            print_json(timing)
        else:
            times = "".join(f"{ms:9.2f} ms" for ms in (timing.cpu_ms, timing.p99_ms, timing.reference_ms))
            click.echo(f"{timing.scene:28}{times}{timing.times_less_cpu:9.1f}x")
    wake_ms, start_ms = bench.slowest_wake_ms(), bench.start_up_ms()
    rate, needed = bench.sustained_frames_per_s(loaded, seconds), bench.QUICK_SPELLING_FRAMES_PER_S
    if as_json:
        delays = {"wake_ms": wake_ms, "start_up_ms": start_ms}
        print_json(delays | {"frames_per_s": rate, "enough_for_quick_spelling": rate >= needed})
    else:
        click.echo("A raised hand was " + ("missed." if wake_ms is None else f"found within {wake_ms} ms."))
        click.echo(f"Start to first landmarks: {start_ms} ms.")
        verdict = f"{'enough' if rate >= needed else 'too few'} for quick spelling, which needs {needed:.0f}"
        click.echo(f"This board sustains {rate:.0f} frames a second. That is {verdict}.")
