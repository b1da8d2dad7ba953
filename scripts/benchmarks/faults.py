"""Times how soon each fault shows and how soon its part is back, with the daemon's real time limits."""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import click
from rig import Rig, wait_until

from ishara.commands import Reply

RECOVERY_LIMIT_S = 5.0
FAULTS = (
    *((part, state) for part in ("camera", "display", "speaker") for state in ("unplugged", "hung")),
    ("log", "full"),
    ("log", "read-only"),
)


def time_fault(part: str, state: str, at_boot: bool, outage_s: float) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        if at_boot:
            getattr(rig, part).set(state)
        with rig:
            if not at_boot:
                time.sleep(1)
                getattr(rig, part).set(state)
            began_s = time.monotonic()
            rig.inbox.post(Reply("Something to draw and to log"))
            wait_until(lambda: rig.shows_fault(part))
            shown_s = time.monotonic() - began_s
            time.sleep(outage_s)
            getattr(rig, part).set("working")
            began_s = time.monotonic()
            wait_until(lambda: not rig.shows_fault(part))
            return shown_s, time.monotonic() - began_s


@click.command()
@click.option("--rounds", default=1, help="How often to try each fault, at boot and later.")
def main(rounds: int) -> None:
    os.environ["NOTIFY_SOCKET"] = os.devnull  # behave as the service, which waits for a camera
    chance, slowest_s = random.Random(0), 0.0
    for part, state in FAULTS:
        times = [time_fault(part, state, boot, chance.uniform(0, 2)) for boot in (True, False) * rounds]
        shown_s, back_s = map(max, zip(*times, strict=True))
        slowest_s = max(slowest_s, back_s)
        print(f"{part} {state}: shown within {shown_s:.1f} s, back within {back_s:.1f} s", flush=True)
    sys.exit(f"Slower than {RECOVERY_LIMIT_S:.0f} s." if slowest_s > RECOVERY_LIMIT_S else 0)


if __name__ == "__main__":
    main()
