#!/usr/bin/env python3
"""Compares layout and table networks with their upstream runtimes on one image, and times both.

The expected outputs are the runtime's with its optimisations off. The spread is how far its other ways of running move
them. The limit is four times that, rounded up to 1, 2 or 5 in a decade, and at least 1e-5."""

import argparse
import math
import multiprocessing
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
MEAN, DEVIATION = numpy.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], numpy.float32)

Tensors = list[numpy.ndarray]
Run = Callable[[Tensors], Tensors]


def planes(pixels: numpy.ndarray) -> numpy.ndarray:
    return numpy.ascontiguousarray(pixels.transpose(2, 0, 1)[None], numpy.float32)


def scaled(image: Image.Image, long_side: int) -> numpy.ndarray:
    size = [max(side * long_side // max(image.size), 1) for side in image.size]
    return numpy.asarray(image.resize(size, Image.Resampling.BILINEAR), numpy.float32) / 255


def padded(pixels: numpy.ndarray, side: int, value: float) -> numpy.ndarray:
    room = [(0, side - pixels.shape[0]), (0, side - pixels.shape[1]), (0, 0)]
    return numpy.pad(pixels, room, constant_values=value)


def inputs_for(model: Path, image: Image.Image) -> Tensors:
    if (model / "config.json").exists():  # Table Transformer
        return [planes((scaled(image, 800) - MEAN) / DEVIATION)]
    if model.suffix == ".onnx":
        import onnxruntime

        onnxruntime.set_default_logger_severity(3)
        declared = onnxruntime.InferenceSession(model).get_inputs()
        if len(declared) == 3:  # PP-DocLayout
            given = {"im_shape": [[800, 800]], "scale_factor": [[800 / image.height, 800 / image.width]]}
            pixels = planes(numpy.asarray(image.resize((800, 800))) / 255)
            return [numpy.asarray(given.get(each.name, pixels), numpy.float32) for each in declared]
        if isinstance(side := declared[0].shape[2], int) and side != 488:  # YOLO
            return [planes(padded(scaled(image, side), side, 114 / 255))]
    return [planes(padded((scaled(image, 488)[..., ::-1] - MEAN) / DEVIATION, 488, 0))]


# Each of these gives the plain run, the one to time, and any others.


def on_onnxruntime(model: Path, threads: int) -> list[Run]:
    import onnxruntime

    def load(level: onnxruntime.GraphOptimizationLevel) -> Run:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads, settings.graph_optimization_level = threads, level
        session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
        names = [each.name for each in session.get_inputs()]
        return lambda inputs: session.run(None, dict(zip(names, inputs, strict=True)))

    levels = onnxruntime.GraphOptimizationLevel
    return [load(levels.ORT_DISABLE_ALL), load(levels.ORT_ENABLE_ALL), load(levels.ORT_ENABLE_BASIC)]


def on_paddle(model: Path, threads: int) -> list[Run]:
    from paddle import disable_signal_handler, inference

    disable_signal_handler()

    def load(optimises: bool) -> Run:
        config = inference.Config(str(model / "inference.pdmodel"), str(model / "inference.pdiparams"))
        config.disable_glog_info()
        config.set_cpu_math_library_num_threads(threads)
        config.switch_ir_optim(optimises)
        if optimises:
            config.enable_mkldnn()
        else:
            config.disable_mkldnn()
        predictor = inference.create_predictor(config)

        def run(inputs: Tensors) -> Tensors:
            predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(inputs[0])
            predictor.run()
            return [predictor.get_output_handle(name).copy_to_cpu() for name in predictor.get_output_names()]

        return run

    return [load(False), load(True)]


def on_pytorch(model: Path, threads: int) -> list[Run]:
    import torch
    from transformers import TableTransformerForObjectDetection

    torch.set_num_threads(threads)

    def load(element: torch.dtype, optimises: bool) -> Run:
        network = TableTransformerForObjectDetection.from_pretrained(model).to(element)

        def run(inputs: Tensors) -> Tensors:
            torch.backends.mkldnn.enabled = optimises
            with torch.inference_mode():
                found = network(torch.from_numpy(inputs[0]).to(element))
            return [found.logits.numpy(), found.pred_boxes.numpy()]

        return run

    return [load(torch.float32, False), load(torch.float32, True), load(torch.float64, False)]


def on_glyphscope(options: argparse.Namespace, model: Path, inputs: Tensors, backend: str) -> tuple[Tensors, str]:
    """The outputs, and on the CPU the median time."""
    with tempfile.TemporaryDirectory() as folder:
        command = [options.cli, "run", "--model", model, "--output-dir", folder, "--backend", backend]
        command += ["--precision", "f32", "--threads", options.threads]
        command += ["--repeat", options.runs] if backend == "onednn" else []
        for index, tensor in enumerate(inputs):
            numpy.save(f"{folder}/input_{index}.npy", tensor)
            command += ["--input", f"{folder}/input_{index}.npy"]
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        time = re.search(r"first run; ([\d.]+ ms)", done.stderr)
        return [numpy.load(file) for file in sorted(Path(folder).glob("output_*.npy"))], time[1] if time else ""


def distance(first: numpy.ndarray, second: numpy.ndarray) -> float:
    return float(numpy.abs(first.astype(float) - second).max()) if first.shape == second.shape else math.inf


def limit_for(spread: float) -> float:
    least = max(4 * spread, 1e-5)
    return min(each for step in (1, 2, 5, 10) if (each := step * 10.0 ** math.floor(math.log10(least))) >= least)


def compare(options: argparse.Namespace, model: Path) -> bool:
    inputs = inputs_for(model, Image.open(options.image).convert("RGB"))
    load = on_pytorch if (model / "config.json").exists() else on_paddle if model.is_dir() else on_onnxruntime
    plain, *others = load(model, options.threads)
    expected = plain(inputs)
    alternatives = [run(inputs) for run in others]
    upstream_time = statistics.median(timeit.repeat(lambda: others[0](inputs), number=1, repeat=options.runs))
    ours = {backend: on_glyphscope(options, model, inputs, backend) for backend in options.backends.split(",")}
    times = "".join(f", {backend} {time}" for backend, (_, time) in ours.items() if time)
    print(f"{model}: upstream {1e3 * upstream_time:.1f} ms{times}")
    passes = True
    for index, wanted in enumerate(expected):
        spread = max(distance(wanted, outputs[index]) for outputs in alternatives)
        limit = limit_for(spread) if wanted.dtype.kind == "f" else 0
        line = f"  output {index} {list(wanted.shape)}: spread {spread:.1e}, limit {limit:.0e}"
        for backend, (outputs, _) in ours.items():
            error = distance(wanted, outputs[index])
            passes = passes and error <= limit
            line += f", {backend} {error:.1e}{'' if error <= limit else ' FAILS'}"
        print(line, flush=True)
    return passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="of a table or a page")
    parser.add_argument("models", type=Path, nargs="+", help="ONNX files, and Paddle 2 or Hugging Face folders")
    parser.add_argument("--backends", default="onednn,opencl")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/glyphscope-cli")
    options = parser.parse_args()
    verdicts = []
    for model in options.models:
        # Paddle and PyTorch bring libraries that clash, so each model gets a process of its own.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            verdicts.append(pool.apply(compare, (options, model)))
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
