"""Turns Google's networks into the files that the tracker runs."""

import hashlib
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec

from ishara.core.net import Net
from ishara.vision.nets.graph import Graph
from ishara.vision.nets.quantize import quantize, read_statistics
from ishara.vision.nets.store import INDEX_FILE, Index

HAND_NETS = ("palm", "landmarks")
# Packs are measured on the int8 nets, so float has to win clearly to be chosen.
FLOAT_MUST_TAKE_UNDER = 0.8


def float_graph(name: str, model: bytes) -> Graph:
    graph = Graph(model)
    graph.fold_float16_weights()
    graph.take_bgr()
    if name == "landmarks":
        graph.drop_dead_channels()
        graph.expose_pooled_features()
    return graph


def time_net_ms(model: bytes) -> float:
    interpreter = Net(model).interpreter
    times_s = []
    for _ in range(8):
        start_s = time.thread_time()
        interpreter.invoke()
        times_s.append(time.thread_time() - start_s)
    return min(times_s) * 1000


def prepare_networks(sources: Mapping[str, bytes], folder: Path) -> dict[str, tuple[str, float, float]]:
    """Fills `folder` whole or not at all. Gives each net's chosen file, float time and int8 time."""
    files, timings = {"face.tflite": sources["face"]}, {}
    for name in HAND_NETS:
        as_float, as_int8 = f"{name}-float.tflite", f"{name}-int8.tflite"
        files[as_float] = float_graph(name, sources[name]).to_bytes()
        files[as_int8] = quantize(files[as_float], read_statistics(name))
        float_ms, int8_ms = time_net_ms(files[as_float]), time_net_ms(files[as_int8])
        timings[name] = (
            as_float if float_ms < FLOAT_MUST_TAKE_UNDER * int8_ms else as_int8,
            float_ms,
            int8_ms,
        )
    chosen = {"face": "face.tflite"} | {name: timing[0] for name, timing in timings.items()}
    index = Index(chosen, {file: hashlib.sha256(model).hexdigest() for file, model in files.items()})
    _install(files | {INDEX_FILE: msgspec.json.encode(index)}, folder)
    return timings


def _install(files: Mapping[str, bytes], folder: Path) -> None:
    """Each file is swapped in whole and the index last, so a running daemon or a second setup is safe."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, content in files.items():
            (Path(scratch) / name).write_bytes(content)
        for name in files:
            (Path(scratch) / name).replace(folder / name)
