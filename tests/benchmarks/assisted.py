#!/usr/bin/env python3
"""Compares the models that outline and find objects with their upstream runtimes on some photos, and times both.

A model is a Hugging Face folder of SAM, SAM 2 or OWL-ViT, an Ultralytics export, or a folder with the encoder.onnx and
decoder.onnx of samexporter. It fails where a result misses the limits below.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["YOLO_OFFLINE"] = "1"

import numpy
import torch
import transformers
from PIL import Image
from pycocotools import mask as coco_mask

ROOT = Path(__file__).resolve().parents[2]
PHRASES = ["a photo of a bear", "person", "cat", "stop sign", "Teddy  bear", "bed", "café"]
Found = list[dict[str, Any]]


class Comparison:
    def __init__(self: "Comparison", options: argparse.Namespace, model: Path) -> None:
        self.options, self.model, self.passes = options, model, True
        self.images = [Image.open(photo).convert("RGB") for photo in options.photos]

    def flags(self: "Comparison", precision: str) -> list[object]:
        options = self.options
        return [
            "--model",
            self.model,
            "--backend",
            options.backend,
            "--precision",
            precision,
            "--threads",
            options.threads,
        ]

    def ours(self: "Comparison", *words: object, precision: str = "f32") -> list[Found]:
        """The regions of each page. It notes the peak memory and the precision that was used."""
        command = [self.options.cli, *words, *self.flags(precision), "--format", "jsonl"]
        with tempfile.NamedTemporaryFile("r") as peak:
            lines = subprocess.check_output(["time", "-f%M", "-o", peak.name, *map(str, command)]).splitlines()
            self.peak = int(peak.read()) / 1024
        self.precision = json.loads(lines[0])["precision"]
        return [json.loads(line)["regions"] for line in lines]

    def check(self: "Comparison", what: str, value: float, least: float = -numpy.inf, most: float = numpy.inf) -> None:
        passes = least <= value <= most
        self.passes = self.passes and passes
        print(f"  {what}: {value:.4f}{'' if passes else ' FAILS'}", flush=True)

    def time(self: "Comparison", steps: dict[str, Callable[[], object]]) -> None:
        """Upstream's steps against those that prompt-speed names."""
        for precision in ["f32", "auto"] if self.options.runs else []:
            options = self.options
            command = [options.timer, self.model, options.photos[0], precision, options.threads, options.runs]
            own = json.loads(subprocess.check_output(list(map(str, command))))
            for name, step in steps.items():
                theirs = 1e3 * statistics.median(timeit.repeat(step, number=1, repeat=options.runs))
                print(f"  {name}, {precision}: {own[name]:.1f} ms, PyTorch {theirs:.1f} ms, {theirs / own[name]:.2f}x")


def mask_of(region: dict[str, Any]) -> numpy.ndarray:
    return coco_mask.decode(region["mask"]).astype(bool)


def box_of(region: dict[str, Any]) -> numpy.ndarray:
    return numpy.array(region["points"][0] + region["points"][2])


def overlap(first: numpy.ndarray, second: numpy.ndarray) -> float:
    return (first & second).sum() / (first | second).sum() if (first | second).any() else 1.0


def prompts_for(image: Image.Image) -> list[tuple[list[str], dict[str, list]]]:
    """A click, two with one that excludes, and a box: as our flags, and as the arguments of a processor."""
    middle, corner, far = ([round(share * side) for side in image.size] for share in (0.5, 0.15, 0.85))
    spelt = [",".join(map(str, numbers)) for numbers in (middle, corner, corner + far)]
    return [
        (["--point", spelt[0]], {"input_points": [[[middle]]], "input_labels": [[[1]]]}),
        (
            ["--point", spelt[0], "--exclude", spelt[1]],
            {"input_points": [[[middle, corner]]], "input_labels": [[[1, 0]]]},
        ),
        (["--box", spelt[2]], {"input_boxes": [[corner + far]]}),
    ]


def compare_sam(run: Comparison, is_second: bool) -> None:
    model = (transformers.Sam2Model if is_second else transformers.SamModel).from_pretrained(run.model)
    processor = (transformers.Sam2Processor if is_second else transformers.SamProcessor).from_pretrained(run.model)

    def encode(image: Image.Image) -> object:
        return model.get_image_embeddings(processor(images=image, return_tensors="pt")["pixel_values"])

    overlaps, errors, rough_overlaps, peak = [], [], [], 0.0
    for photo, image in zip(run.options.photos, run.images, strict=True):
        encoding = encode(image)
        for flags, given in prompts_for(image):
            inputs = processor(images=image, return_tensors="pt", **given)
            prompt = {key: inputs[key] for key in given} | {"image_embeddings": encoding}
            found = model(**prompt, multimask_output=flags[0::2] == ["--point"])
            sizes = [inputs[key] for key in ("original_sizes", "reshaped_input_sizes") if key in inputs]
            masks = processor.post_process_masks(found.pred_masks, *sizes)[0][0].numpy()
            scores = found.iou_scores.flatten().numpy()
            (own,) = run.ours("segment", photo, *flags)
            for place, region in zip([k for k in numpy.argsort(-scores) if masks[k].any()], own, strict=True):
                overlaps.append(overlap(masks[place], mask_of(region)))
                errors.append(abs(scores[place].clip(0, 1) - region["score"]))
            if run.options.runs:
                (rough,) = run.ours("segment", photo, *flags, precision="auto")
                rough_overlaps.append(max(overlap(mask_of(own[0]), mask_of(each)) for each in rough))
                peak = max(peak, run.peak)
    run.check(f"least IoU of {len(overlaps)} masks", min(overlaps), least=0.98)
    run.check("largest error of a score", max(errors), most=0.01)
    if run.options.runs:
        run.check(f"least IoU of {run.precision} with f32", min(rough_overlaps), least=0.97)
        run.check("peak MiB", peak, most=1024 if is_second else numpy.inf)
    click = {"input_points": torch.tensor([[[[500.0, 500.0]]]]), "input_labels": torch.tensor([[[1]]])}
    run.time({"image": lambda: encode(run.images[0]), "click": lambda: model(**click, image_embeddings=encoding)})


def check_objects(run: Comparison, pairs: list[tuple[dict[str, Any], Found]]) -> None:
    """Each of upstream's objects against the nearest of ours on its page."""
    errors: dict[str, list[float]] = {"class": [], "box": [], "score": [], "mask": [], "keypoints": []}
    for wanted, own in pairs:
        alike = [region for region in own if region["class"] == wanted["class"]] or own
        region = min(
            alike, key=lambda each: abs(box_of(each) - wanted["box"]).max() + abs(each["score"] - wanted["score"])
        )
        errors["box"].append(abs(box_of(region) - wanted["box"]).max())
        errors["class"].append(region["class"] != wanted["class"])
        errors["score"].append(abs(region["score"] - wanted["score"]))
        if "mask" in wanted:
            errors["mask"].append(1 - overlap(wanted["mask"], mask_of(region)))
        if "keypoints" in wanted:
            errors["keypoints"].append(abs(wanted["keypoints"] - region["keypoints"]).max())
    for key, most in ("class", 0), ("box", 1), ("score", 0.01), ("mask", 0.02), ("keypoints", 1):
        if errors[key]:
            run.check(f"largest error of {len(errors[key])}, {key}", max(errors[key]), most=most)


def compare_owl_vit(run: Comparison) -> None:
    model = transformers.OwlViTForObjectDetection.from_pretrained(run.model)
    processor = transformers.OwlViTProcessor.from_pretrained(run.model)
    pairs = []
    pages = run.ours("detect", *run.options.photos, "--find", ", ".join(PHRASES), "--threshold", 0.02)
    for image, own in zip(run.images, pages, strict=True):
        inputs = processor(text=[PHRASES], images=image, return_tensors="pt")
        found = processor.post_process_grounded_object_detection(model(**inputs), 0.03, [image.size[::-1]])[0]
        for score, label, box in zip(*(found[key].numpy() for key in ("scores", "labels", "boxes")), strict=True):
            pairs.append(({"score": score, "class": label, "box": box.clip(0, image.size * 2)}, own))
    check_objects(run, pairs)
    if run.options.example:
        query = Image.open(run.options.example).convert("RGB")
        pairs = []
        pages = run.ours("detect", *run.options.photos, "--example", run.options.example, "--threshold", 0)
        for image, own in zip(run.images, pages, strict=True):
            found = model.image_guided_detection(**processor(images=image, query_images=query, return_tensors="pt"))
            best = found.logits.argmax()
            box = transformers.image_transforms.center_to_corners_format(found.target_pred_boxes[0, best]).numpy()
            score = found.logits.max().sigmoid().item()
            pairs.append(({"score": score, "class": 0, "box": box.clip(0, 1) * (image.size * 2)}, own[:1]))
        print("  the best box of each photo, by example:")
        check_objects(run, pairs)
    run.time(
        {"image": lambda: model.image_embedder(processor(images=run.images[0], return_tensors="pt")["pixel_values"])}
    )


def compare_ultralytics(run: Comparison) -> None:
    import ultralytics

    model = (ultralytics.RTDETR if "rtdetr" in run.model.name else ultralytics.YOLO)(run.model)
    pairs = []
    for photo, image in zip(run.options.photos, run.images, strict=True):
        found = model(numpy.asarray(image)[..., ::-1], conf=0, max_det=20, retina_masks=True, verbose=False)[0]
        (own,) = run.ours("detect", photo, "--threshold", 0.98 * found.boxes.conf.min().item())
        for place, (*box, score, label) in enumerate(found.boxes.data.tolist()):
            wanted = {"score": score, "class": label, "box": numpy.clip(box, 0, image.size * 2)}
            if found.masks:
                wanted["mask"] = found.masks.data[place].numpy().astype(bool)
            if found.keypoints:
                wanted["keypoints"] = found.keypoints.data[place].numpy()
            if (wanted["box"][2:] > wanted["box"][:2]).all():
                pairs.append((wanted, own))
    check_objects(run, pairs)


def compare_exported_sam(run: Comparison) -> None:
    import onnxruntime

    encoder, decoder = (onnxruntime.InferenceSession(run.model / f"{part}.onnx") for part in ("encoder", "decoder"))
    overlaps = []
    for photo, image in zip(run.options.photos, run.images, strict=True):
        size = [round(side * 1024 / max(image.size)) for side in image.size]
        pixels = numpy.asarray(image.resize(size, Image.Resampling.BILINEAR), numpy.float32)
        encoding = encoder.run(None, {"input_image": pixels})[0]
        for flags, given in prompts_for(image):
            is_box = "input_boxes" in given
            places = numpy.reshape(given["input_boxes" if is_box else "input_points"], (-1, 2)) * size / image.size
            inputs = {
                "image_embeddings": encoding,
                "point_coords": [places if is_box else [*places, (0, 0)]],
                "point_labels": [[2, 3] if is_box else [*given["input_labels"][0][0], -1]],
                "mask_input": numpy.zeros((1, 1, 256, 256)),
                "has_mask_input": [0],
                "orig_im_size": image.size[::-1],
            }
            given = {name: numpy.asarray(each, numpy.float32) for name, each in inputs.items()}
            # Its own enlarged masks are cut for the shape of the image that it was exported with.
            coarse = torch.from_numpy(decoder.run(["low_res_masks"], given)[0])
            whole = torch.nn.functional.interpolate(coarse, (1024, 1024), mode="bilinear")[..., : size[1], : size[0]]
            mask = torch.nn.functional.interpolate(whole, image.size[::-1], mode="bilinear")[0, 0].numpy() > 0
            overlaps.append(overlap(mask, mask_of(run.ours("segment", photo, *flags)[0][0])))
    run.check(f"least IoU of {len(overlaps)} masks", min(overlaps), least=0.98)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--photos", type=Path, nargs="+", required=True)
    parser.add_argument("--example", type=Path, help="an image of one object, for OWL-ViT")
    parser.add_argument("--backend", default="onednn")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3, help="0 leaves out the timing and the lower precisions")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/glyphscope-cli")
    parser.add_argument("--timer", type=Path, default=ROOT / "build/tests/prompt-speed")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_grad_enabled(False)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    runs = [Comparison(options, model) for model in options.models]
    for run in runs:
        print(run.model, flush=True)
        config = run.model / "config.json"
        if not config.exists():
            (compare_exported_sam if run.model.is_dir() else compare_ultralytics)(run)
        elif (family := json.loads(config.read_text())["model_type"]) == "owlvit":
            compare_owl_vit(run)
        else:
            compare_sam(run, family != "sam")
    sys.exit(0 if all(run.passes for run in runs) else 1)


if __name__ == "__main__":
    main()
