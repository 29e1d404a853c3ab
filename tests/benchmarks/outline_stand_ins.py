#!/usr/bin/env python3
"""Exports Ultralytics' segmentation, pose and RT-DETR networks and MobileSAM with seeded weights, by their own tools.

They check arithmetic only: what they find means nothing. Batch norms are fitted to the photos, so that scores differ.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

os.environ["YOLO_OFFLINE"] = "1"

import numpy
import torch
from PIL import Image
from samexporter.mobile_encoder.setup_mobile_sam import setup_model
from ultralytics import RTDETR, YOLO


def fit_norms(network: torch.nn.Module, photos: list[Path], side: int) -> None:
    pixels = numpy.array([Image.open(photo).convert("RGB").resize((side, side)) for photo in photos], "f4") / 255
    norms = [layer for layer in network.modules() if isinstance(layer, torch.nn.BatchNorm2d)]
    network.eval()
    for norm in norms:
        norm.momentum = 1
        norm.weight.data.fill_(0.4)  # With 1, rounding errors grow from layer to layer.
        norm.train()
    with torch.no_grad():
        network(torch.from_numpy(pixels).permute(0, 3, 1, 2))
    network.eval()


def export_ultralytics(name: str, photos: list[Path]) -> None:
    model = (RTDETR if name.startswith("rtdetr") else YOLO)(f"{name}.yaml")
    fit_norms(model.model, photos, 640)
    model.export(format="onnx", simplify=False)


def export_mobile_sam(photos: list[Path]) -> None:
    model = setup_model()
    fit_norms(model.image_encoder, photos, 1024)
    torch.save(model.state_dict(), "mobile-sam.pt")
    for part, flag in ("encoder", "--use-preprocess"), ("decoder", "--return-single-mask"):
        flags = ["--checkpoint", "mobile-sam.pt", "--model-type", "mobile", "--output", f"mobile-sam/{part}.onnx", flag]
        subprocess.run([sys.executable, "-m", f"samexporter.export_{part}", *flags], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("photos", type=Path, nargs="+")
    options = parser.parse_args()
    photos = [photo.resolve() for photo in options.photos]
    options.out.mkdir(parents=True, exist_ok=True)
    os.chdir(options.out)
    torch.manual_seed(1)
    for name in "yolo11n-seg", "yolo11n-pose", "yolo26n-seg", "yolo26n-pose", "rtdetr-l":
        export_ultralytics(name, photos)
    export_mobile_sam(photos)


if __name__ == "__main__":
    main()
