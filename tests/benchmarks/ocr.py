#!/usr/bin/env python3
"""Reads a folder of images with Glyphscope and with each peer that this Python has, in turn, and compares them.

Each program is a process of its own that sees each image once. Peers first read a small sample to warm up.
"""

import argparse
import csv
import importlib.util
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "resources/sample/sample.png"
NEEDS = {
    "faster-paddle": ["faster_paddle"],
    "rapidocr-openvino": ["rapidocr", "openvino"],
    "rapidocr-onnxruntime": ["rapidocr", "onnxruntime"],
}


def open_peer(name: str, models: Path, threads: int) -> Callable[[Path], list[str]]:
    if name == "faster-paddle":
        import faster_paddle

        engine = faster_paddle.OcrEngine(model_size="small", threads=threads)
        return lambda image: [line["text"] for line in engine.ocr(image.read_bytes())["bounds"].values()]

    import rapidocr

    settings = {
        "Global.log_level": "critical",
        "Rec.rec_keys_path": str(models / "keys.txt"),
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        "EngineConfig.openvino.inference_num_threads": threads,
    }
    for part in "Det", "Cls", "Rec":
        settings[part + ".model_path"] = str(next(models.glob(f"*_{part.lower()}_*.onnx")))
        settings[part + ".engine_type"] = rapidocr.EngineType(name.removeprefix("rapidocr-"))
    engine = rapidocr.RapidOCR(params=settings)
    return lambda image: list(getattr(engine(image), "txts", None) or [])


def serve_peer(options: argparse.Namespace) -> None:
    read = open_peer(options.peer, options.models, options.threads)
    if len(options.images) > 1:
        read(SAMPLE)
    for image in options.images:
        began = time.perf_counter()
        lines = [{"text": text} for text in read(image)]
        print(json.dumps({"image": str(image), "milliseconds": (time.perf_counter() - began) * 1e3, "regions": lines}))


@dataclass
class Pass:
    pages: list[dict]
    seconds: float
    mebibytes: float

    def milliseconds(self: "Pass") -> float:
        return statistics.mean(page["milliseconds"] for page in self.pages)


def measure(command: list) -> Pass:
    began = time.perf_counter()
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE) as process:
        pages = [json.loads(line) for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {command[:8]}")
    return Pass(pages, time.perf_counter() - began, usage.ru_maxrss / 1024)


def word_counts(texts: list[str]) -> Counter:
    return Counter(re.sub("[\u3000-\u9fff]", r" \g<0> ", "\n".join(texts)).casefold().split())


def labels_of(image: Path) -> list[str] | None:
    """From a text file beside the image, or from FUNSD's annotations."""
    if image.with_suffix(".txt").exists():
        return [image.with_suffix(".txt").read_text("utf-8-sig")]
    funsd = image.parent.parent / "annotations" / (image.stem + ".json")
    if funsd.exists():
        return [word["text"] for entry in json.loads(funsd.read_bytes())["form"] for word in entry["words"]]
    return None


def score_of(pages: list[dict]) -> str:
    shared = everything = 0
    for page in pages:
        if (labels := labels_of(Path(page["image"]))) is not None:
            truth, read = word_counts(labels), word_counts([line["text"] for line in page["regions"]])
            shared += (truth & read).total()
            everything += (truth + read).total()
    return f"{200 * shared / everything:.1f}" if everything else "no labels"


def peak_gflops(threads: int) -> float:
    """The best of several large f32 products in NumPy's BLAS."""
    os.environ["OPENBLAS_NUM_THREADS"] = str(threads)
    import timeit

    import numpy

    matrix = numpy.ones((3072, 3072), numpy.float32)
    return 2 * len(matrix) ** 3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=8)) / 1e9


def gflop_of(command: list) -> float:
    with tempfile.NamedTemporaryFile("r", suffix=".csv") as table:
        measure([*command, "--profile-csv", table.name])
        rows = csv.DictReader(Path(table.name).read_text("utf-8-sig").splitlines())
        return sum(float(row["mflop"] or 0) for row in rows) / 1e3


def compare(options: argparse.Namespace) -> None:
    kinds = {".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif"}
    files = [file for given in options.images for file in (sorted(given.iterdir()) if given.is_dir() else [given])]
    images = [file for file in files if file.suffix.lower() in kinds]
    ours = [options.cli, "ocr", "--format", "jsonl", "--backend", "onednn", "--model", options.models]
    commands = {"Glyphscope": ours, "Glyphscope, f32": [*ours, "--precision", "f32"]}
    for name, packages in NEEDS.items():
        if all(map(importlib.util.find_spec, packages)):
            commands[name] = [sys.executable, __file__, "--peer", name, options.models]
        else:
            print(f"{name} is left out: it needs {' and '.join(packages)}", file=sys.stderr)
    commands = {name: [*command, "--threads", options.threads] for name, command in commands.items()}

    passes, starts = {name: [] for name in commands}, {name: [] for name in commands}
    for _ in range(options.rounds):
        for name, command in commands.items():
            starts[name].append(measure([*command, options.small]).seconds)
            passes[name].append(measure(command + images))
    times = {name: statistics.median(each.milliseconds() for each in passes[name]) for name in commands}
    gflop = gflop_of(commands["Glyphscope"] + images) / len(images)
    peak = peak_gflops(options.threads)

    print("| Program | ms per page | Against Glyphscope | Peak MiB | Word F1 | Start to text, ms |")
    print("|---|---|---|---|---|---|")
    for name, runs in passes.items():
        print(
            f"| {name} | {times[name]:.0f} | {times[name] / times['Glyphscope']:.2f} "
            f"| {max(run.mebibytes for run in runs):.0f} | {score_of(runs[0].pages)} "
            f"| {1e3 * statistics.median(starts[name]):.0f} |"
        )
    print(f"\nA page is {gflop:.0f} GFLOP. The f32 peak on {options.threads} threads is {peak:.0f} GFLOP/s.")
    for name in "Glyphscope", "Glyphscope, f32":
        rate = 1e3 * gflop / times[name]
        print(f"In {passes[name][0].pages[0]['precision']}: {rate:.0f} GFLOP/s, {rate / peak:.0%} of that peak.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder with RapidOCR's three networks, and keys.txt")
    parser.add_argument("images", type=Path, nargs="+", help="files or folders")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3, help="the medians of so many are printed")
    parser.add_argument("--small", type=Path, default=SAMPLE, help="the image on which starting is timed")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/glyphscope-cli")
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    (serve_peer if arguments.peer else compare)(arguments)
