"""Usage: run_nets.py RUNTIME OUTPUTS.npz [EXPECTED.npz]. Needs only numpy and that runtime."""

import importlib
import sys
from pathlib import Path

import numpy as np

MODELS = Path(__file__).resolve().parents[2] / "models"
SAMPLES = 20
MAX_MEAN_STEPS = 1.0  # the two runtimes' int8 kernels round differently


def run_net(runtime: str, path: Path) -> np.ndarray:
    interpreter = importlib.import_module(f"{runtime}.interpreter").Interpreter(model_path=str(path))
    interpreter.allocate_tensors()
    (source,), (result, *_) = interpreter.get_input_details(), interpreter.get_output_details()
    if source["dtype"] != np.int8 or result["dtype"] != np.int8:
        sys.exit(f"{path} is not int8 in and out.")
    outputs = []
    for sample in np.random.default_rng(0).integers(-40, 40, (SAMPLES, *source["shape"]), np.int8):
        interpreter.set_tensor(source["index"], sample)
        interpreter.invoke()
        outputs.append(interpreter.get_tensor(result["index"]).astype(int))
    return np.array(outputs)


def main(runtime: str, outputs_file: str, expected_file: str | None = None) -> None:
    outputs = {
        f"{net.parent.name} {net.name}": run_net(runtime, net) for net in sorted(MODELS.glob("*/*.tflite"))
    }
    if not outputs:
        sys.exit(f"There is no pack in {MODELS}.")
    np.savez(outputs_file, **outputs)  # type: ignore[arg-type]
    if expected_file:
        expected = np.load(expected_file)
        gaps = {name: np.abs(values - expected[name]).mean() for name, values in outputs.items()}
        for name, gap in gaps.items():
            print(f"{name}: runs in {runtime}, {gap:.2f} int8 steps from LiteRT on average")
        if max(gaps.values()) > MAX_MEAN_STEPS:
            sys.exit("The outputs differ.")


if __name__ == "__main__":
    main(*sys.argv[1:])
