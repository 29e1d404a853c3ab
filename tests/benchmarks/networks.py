#!/usr/bin/env python3
"""Times one network at batch 1 on Glyphscope and on each runtime that this Python has and that loads it."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[2]


def on_openvino(options: argparse.Namespace, pixels: numpy.ndarray) -> Callable:
    import openvino

    hints = {"INFERENCE_NUM_THREADS": options.threads, "PERFORMANCE_HINT": "LATENCY"}
    if options.precision == "f32":
        hints["INFERENCE_PRECISION_HINT"] = "f32"
    request = openvino.Core().compile_model(options.model, "CPU", hints).create_infer_request()
    return lambda: request.infer([pixels])


def on_onnxruntime(options: argparse.Namespace, pixels: numpy.ndarray) -> Callable:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    session = onnxruntime.InferenceSession(options.model, settings, ["CPUExecutionProvider"])
    return lambda: session.run(None, {session.get_inputs()[0].name: pixels})


def on_opencv(options: argparse.Namespace, pixels: numpy.ndarray) -> Callable:
    import cv2

    cv2.setNumThreads(options.threads)
    is_darknet = options.model.suffix == ".cfg"
    net = cv2.dnn.readNet(str(options.model), str(options.model.with_suffix(".weights")) if is_darknet else "")
    return lambda: (net.setInput(pixels), net.forward(net.getUnconnectedOutLayersNames()))


def time_glyphscope(options: argparse.Namespace, pixels: numpy.ndarray) -> float:
    with tempfile.TemporaryDirectory() as folder:
        numpy.save(folder + "/input.npy", pixels)
        command = [options.cli, "run", "--model", options.model, "--input", folder + "/input.npy"]
        command += ["--output-dir", folder, "--backend", "onednn", "--threads", options.threads]
        command += ["--precision", options.precision, "--repeat", options.runs]
        summary = subprocess.run(map(str, command), capture_output=True, text=True, check=True).stderr
    return float(re.search(r"first run; ([\d.]+) ms", summary)[1])


def compare(options: argparse.Namespace) -> None:
    pixels = numpy.random.default_rng(0).random((1, 3, options.side, options.side), numpy.float32)
    peers = {}
    for name, load in ("OpenVINO", on_openvino), ("ONNX Runtime", on_onnxruntime), ("OpenCV", on_opencv):
        try:
            run = load(options, pixels)
            run()
            peers[name] = run
        except Exception as error:
            print(f"{name} is left out: {' '.join(str(error).split())[:100]}", file=sys.stderr)
    times = {name: [] for name in ["Glyphscope", *peers]}
    for _ in range(options.rounds):
        times["Glyphscope"].append(time_glyphscope(options, pixels))
        for name, run in peers.items():
            times[name].append(1e3 * statistics.median(timeit.repeat(run, number=1, repeat=options.runs)))
    medians = {name: statistics.median(each) for name, each in times.items()}
    for name, milliseconds in medians.items():
        print(f"{name}: {milliseconds:.1f} ms, {milliseconds / medians['Glyphscope']:.2f} times Glyphscope's")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="an ONNX file, or a Darknet cfg with its weights beside it")
    parser.add_argument("side", type=int, help="of its square input")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=40, help="in each round")
    parser.add_argument("--precision", default="f32", help="ours; unless it is f32, the others use their default")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/glyphscope-cli")
    compare(parser.parse_args())
