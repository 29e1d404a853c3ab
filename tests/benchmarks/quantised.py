#!/usr/bin/env python3
"""Quantises an ONNX network with ONNX Runtime's tool in each of its forms, and compares results and times with it.

A rounding that falls the other way spreads through such a network, so results are held to ONNX Runtime's plain run,
beside the distance of its own optimised one and that of the network before it was quantised.
"""

import argparse
import logging
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from types import SimpleNamespace

import numpy
import onnx
import onnxruntime
from onnxruntime import quantization
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


def quantise(source: Path, form: str, target: Path, samples: list[dict[str, numpy.ndarray]]) -> None:
    if form == "dynamic":
        return quantization.quantize_dynamic(source, target, weight_type=quantization.QuantType.QUInt8)
    rest = iter(samples)
    quantization.quantize_static(
        source,
        target,
        SimpleNamespace(get_next=lambda: next(rest, None)),
        quant_format=quantization.QuantFormat[form],
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
    )


def session_of(model: Path, threads: int, optimises: bool = True) -> onnxruntime.InferenceSession:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    if not optimises:
        settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])


def run_ours(
    options: argparse.Namespace, model: Path, sample: dict[str, numpy.ndarray], runs: int
) -> tuple[numpy.ndarray, float]:
    """The first output, and the milliseconds of a warm run."""
    work = model.parent
    numpy.save(work / "input.npy", *sample.values())
    command = [options.cli, "run", "--model", model, "--input", work / "input.npy", "--output-dir", work]
    command += ["--backend", "onednn", "--threads", options.threads, "--repeat", runs]
    done = subprocess.run(map(str, command), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return numpy.load(work / "output_0.npy"), float(re.search(r"first run; ([\d.]+) ms", done.stderr)[1])


def compare(options: argparse.Namespace, work: Path, form: str, samples: list[dict[str, numpy.ndarray]]) -> bool:
    model = work / f"{form}.onnx"
    quantise(work / "source.onnx", form, model, samples)
    fast = session_of(model, options.threads)
    sessions = [session_of(model, options.threads, False), fast, session_of(options.model, options.threads)]
    plain, *others = (numpy.stack([each.run(None, sample)[0] for sample in samples]) for each in sessions)
    results = [numpy.stack([run_ours(options, model, sample, 2)[0] for sample in samples]), *others]
    own, spread, loss = (100 * numpy.linalg.norm(each - plain) / numpy.linalg.norm(plain) for each in results)
    own_times, times = [], []
    for _ in range(options.rounds):
        own_times.append(run_ours(options, model, samples[0], options.runs)[1])
        times += timeit.repeat(lambda: fast.run(None, samples[0]), number=1, repeat=options.runs)
    own_time, time = statistics.median(own_times), 1e3 * statistics.median(times)
    print(f"{form}: off by {own:.2f}%, itself optimised {spread:.2f}%, unquantised {loss:.2f}%; ", end="")
    print(f"{own_time:.1f} ms against {time:.1f}, {time / own_time:.2f}x", flush=True)
    return own <= 1.5 * max(spread, loss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("size", help="of its input, as WIDTHxHEIGHT")
    parser.add_argument("images", type=Path, nargs="+", help="for calibrating and comparing; give six or more")
    parser.add_argument("--bytes", action="store_true", help="it takes 0 to 255, and not -1 to 1")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=20, help="in each round")
    parser.add_argument("--keep", type=Path, help="a folder for the quantised files")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/glyphscope-cli")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    onnxruntime.set_default_logger_severity(3)
    name = session_of(options.model, 1).get_inputs()[0].name
    size = [int(side) for side in options.size.split("x")]
    samples = []
    for image in options.images:
        pixels = numpy.asarray(Image.open(image).convert("RGB").resize(size), "f4")
        samples.append({name: (pixels if options.bytes else pixels / 127.5 - 1).transpose(2, 0, 1)[None].copy()})
    with tempfile.TemporaryDirectory() as folder:
        work = options.keep or Path(folder)
        source = onnx.load(options.model)
        if source.opset_import[0].version < 13:  # Which scales for each channel need.
            source = onnx.version_converter.convert_version(source, 13)
        onnx.save(source, work / "source.onnx")
        quantization.quant_pre_process(work / "source.onnx", work / "source.onnx", skip_symbolic_shape=True)
        verdicts = [compare(options, work, form, samples) for form in ("QDQ", "QOperator", "dynamic")]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
