#!/usr/bin/env python3
"""Times `ishara-train fit`: against the paper's recipe, on ten times the rows, and extending."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pandas as pd

from ishara.drawing.poses import ASL, Shape
from ishara_train.datasets import read_samples

TRAINER = Path(sys.executable).with_name("ishara-train")
SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SIGNS, SIGNERS = 47, 10
COLUMNS = [f"{axis}{point:02d}" for point in range(21) for axis in "xyz"]
rows_option = click.option("--rows", type=click.IntRange(SIGNS * SIGNERS), default=47_000, show_default=True)


def run(*arguments: object) -> dict:
    done = subprocess.run(
        [TRAINER, *map(str, arguments), "--json"], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise click.ClickException(done.stderr)
    return json.loads(done.stdout)


def made_up_signs() -> list[Shape]:
    """The ASL shapes, and again turned to the side."""
    upright = list(dict.fromkeys(ASL.values()))
    turned = [replace(shape, turn_deg=(0, 0, -60)) for shape in upright if abs(shape.turn_deg[2]) < 30]
    return (upright + turned)[:SIGNS]


def write_rows(folder: Path, rows: int) -> Path:
    """BdSL47's tables for made-up people, each with their own habits, place and distance."""
    random, signs = np.random.default_rng(0), made_up_signs()
    count = rows // (SIGNS * SIGNERS)
    for signer in range(SIGNERS):
        (folder / f"person {signer}").mkdir(parents=True)
        for label, sign in enumerate(signs):
            habit = sign.towards(signs[random.integers(SIGNS)], random.uniform(0, 0.2))
            pose = replace(habit, turn_deg=tuple(random.normal(sign.turn_deg, 8))).points()
            points = (pose + random.normal(0, 0.03, (count, 21, 3))) * random.uniform(70, 130, (count, 1, 1))
            points += random.normal((320, 330, 0), (60, 30, 0), (count, 1, 3))
            table = pd.DataFrame((points / (640, 480, 640)).reshape(count, -1), columns=COLUMNS)
            table.insert(0, "Name", [f"{row}.jpg" for row in range(count)])
            path = folder / f"person {signer}" / f"Output Images - Sign {label}.csv"
            table.assign(Label=label).to_csv(path, index=False)
    return folder


def fit(title: str, data: Path, out: Path, *options: object) -> float:
    before = os.times()
    result = run("fit", data, "--out", out, *options)
    *_, user_s, system_s, took_s = np.subtract(os.times(), before).tolist()
    click.echo(
        f"{title}: {result['trained_on']:,} samples in {took_s:.1f} s ({user_s + system_s:.1f} s of CPU); "
        f"top-1 {result['top1']:.1%} held out"
    )
    return took_s


@click.group(help=__doc__)
@click.pass_context
def main(context: click.Context) -> None:
    context.obj = Path(context.with_resource(tempfile.TemporaryDirectory()))


@main.command(help="The default still net against --arch bdsl47, on the same rows.")
@rows_option
@click.pass_obj
def paper(scratch: Path, rows: int) -> None:
    data = write_rows(scratch / "rows", rows)
    default_s = fit("default", data, scratch / "default", "--no-spelling")
    paper_s = fit("bdsl47", data, scratch / "paper", "--arch", "bdsl47")
    click.echo(f"The default takes {default_s / paper_s:.2f} of the paper's time.")


@main.command(help="The default still net on these rows, and on ten times as many.")
@rows_option
@click.pass_obj
def scaling(scratch: Path, rows: int) -> None:
    small_s = fit("default", write_rows(scratch / "small", rows), scratch / "small-pack", "--no-spelling")
    large_s = fit(
        "default", write_rows(scratch / "large", 10 * rows), scratch / "large-pack", "--no-spelling"
    )
    click.echo(f"Ten times the rows take {large_s / small_s:.1f} times as long.")


@main.command(help="Adds ten samples each of the digits 3, 5, 7 and 8 and of iloveyou to the asl pack.")
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=SHARED_DATA)
@click.pass_obj
def extension(scratch: Path, data: Path) -> None:
    pool = [
        each
        for each in read_samples([data / "train/asl-digits", data / "train/asl-words.npz"])
        if each.has_hand
    ]
    random, chosen = np.random.default_rng(0), []
    for label in ("3", "5", "7", "8", "iloveyou"):
        own = [sample for sample in pool if sample.label == label]
        chosen += [own[index] for index in random.permutation(len(own))[:10]]
    frames = [sample.middle_frame for sample in chosen]
    np.savez(
        scratch / "new.npz",
        hands=[[frame.hands[0].points] for frame in frames],
        frames=[1] * len(frames),
        label=[sample.label for sample in chosen],
        signer=[str(sample.signer) for sample in chosen],
        aspect=[frame.width_px / frame.height_px for frame in frames],
    )
    fit("extension", scratch / "new.npz", scratch / "pack", "--extend", "asl")
    for title, pack, check in (
        ("letters before", "asl", "asl-letters"),
        ("letters after", scratch / "pack", "asl-letters"),
        ("new digits", scratch / "pack", "asl-digits"),
    ):
        scores = run("evaluate", pack, data / "check" / check)
        click.echo(
            f"Unseen people, {title}: top-1 {scores['top1']:.1%}, given rightly {scores['given_rightly']:.1%}"
        )


if __name__ == "__main__":
    main()
