#!/usr/bin/env python3
"""object_exports.py CLI SEGMENTATION_MODEL POSE_MODEL PHOTO... checks masks and key points with other programs.

Each model's results, displaced a bit, become the labels. pycocotools and Ultralytics must read their exports back the
same, and pycocotools must score the model as `evaluate` does. Last, 200 masks on 50 megapixels make a round trip.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

os.environ["YOLO_OFFLINE"] = "1"

import cv2
import numpy
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from ultralytics.data.dataset import YOLODataset
from ultralytics.data.utils import check_det_dataset

cli, segmenter, poser, *photos = sys.argv[1:]
random = numpy.random.default_rng(0)
Json = dict[str, Any]


def run(*words: object) -> str:
    return subprocess.run([cli, *map(str, words)], check=True, capture_output=True, text=True).stdout


def check(what: str, error: float, most: float) -> None:
    print(f"== {what}: {error:.4g}", flush=True)
    if not error <= most:
        sys.exit(f"that is more than {most}")


def encoded(mask: numpy.ndarray) -> Json:
    runs = coco_mask.encode(numpy.asfortranarray(mask))
    return runs | {"counts": runs["counts"].decode()}


def as_result(region: Json, image: int) -> Json:
    place = {"segmentation": region["mask"]} if "mask" in region else {"keypoints": sum(region["keypoints"], [])}
    return place | {"image_id": image, "category_id": region["class"], "score": region["score"]}


def displaced(region: Json, image: int, size: tuple[int, int]) -> Json:
    label = {"image_id": image, "category_id": region["class"], "iscrowd": 0}
    if "mask" in region:
        runs = encoded(numpy.roll(coco_mask.decode(region["mask"]), random.integers(0, 3), 1))
        return label | {"segmentation": runs, "bbox": coco_mask.toBbox(runs).tolist()}
    (left, top), _, (right, bottom), _ = region["points"]
    points = numpy.array(region["keypoints"])[:, :2] + random.normal(0, (right - left) / 25, (17, 2))
    marked = numpy.c_[points.clip(1, size).round(1), random.integers(0, 3, 17)]
    marked[marked[:, 2] == 0] = 0
    box = [left, top, right - left, bottom - top]
    return label | {"keypoints": marked.flatten().tolist(), "bbox": box, "area": box[2] * box[3] / 2}


def import_labels(folder: Path, images: list[Json], labels: list[Json], category: Json) -> None:
    classes = [category | {"id": number, "name": str(number)} for number in range(80)]
    source = folder.with_suffix(".json")
    source.write_text(json.dumps({"images": images, "annotations": labels, "categories": classes}))
    run("import", folder, "--from", "coco", source)


def check_yolo(folder: Path, task: str, images: list[Json], labels: list[Json]) -> None:
    run("export", folder, "--to", "yolo", "--validation", 0, folder.with_suffix(".yolo"))
    data = check_det_dataset(str(folder.with_suffix(".yolo") / "data.yaml"))
    errors = []
    for image, loaded in zip(images, YOLODataset(data["train"], data=data, task=task).labels, strict=True):
        own = [label for label in labels if label["image_id"] == image["id"]]
        size = [image["width"], image["height"]]
        assert loaded["cls"].flatten().tolist() == [label["category_id"] for label in own]
        for place, label in enumerate(own):
            if task == "pose":
                errors.append(abs((loaded["keypoints"][place] * [*size, 1]).flatten() - label["keypoints"]).max())
            else:
                outline = (loaded["segments"][place] * size).flatten().tolist()
                filled = coco_mask.frPyObjects([outline], *size[::-1])
                errors.append(1 - coco_mask.iou(filled, [label["segmentation"]], [0]).item())
    check(f"{task}: largest error of {len(errors)} objects in Ultralytics' loader", max(errors), 0.01)


def check_model(work: Path, model: str, task: str) -> None:
    folder = work / task
    folder.mkdir()
    for photo in photos:
        shutil.copyfile(photo, folder / Path(photo).name)
    options = [folder, "--model", model, "--threshold", 0.001, "--format"]
    images, labels, results = [], [], []
    for number, page in enumerate(map(json.loads, run("detect", *options, "jsonl").splitlines())):
        images.append(
            {"id": number, "file_name": Path(page["image"]).name, "width": page["width"], "height": page["height"]}
        )
        labels += [displaced(region, number, (page["width"], page["height"])) for region in page["regions"][:40:2]]
        results += [as_result(region, number) for region in page["regions"]]
    import_labels(folder, images, labels, {"keypoints": list("abcdefghijklmnopq")} if task == "pose" else {})
    run("export", folder, "--to", "coco", "--validation", 0, folder.with_suffix(".back.json"))
    truth = COCO(folder.with_suffix(".back.json"))
    key = "keypoints" if task == "pose" else "segmentation"
    changed = sum(label[key] != back[key] for label, back in zip(labels, truth.anns.values(), strict=True))
    check(f"{task}: of {len(labels)} objects, changed in pycocotools", changed, 0)
    check_yolo(folder, task, images, labels)
    scores = COCOeval(truth, truth.loadRes(results), "keypoints" if task == "pose" else "segm")
    scores.evaluate()
    scores.accumulate()
    scores.summarize()
    own = json.loads(run("evaluate", *options, "json"))["models"][0]["ap"]
    check(f"{task}: mAP {own:.2f}, and its distance from pycocotools", abs(own - 100 * scores.stats[0]), 0.3)


def check_large_image(work: Path) -> None:
    folder = work / "large"
    folder.mkdir()
    width, height = 8660, 5774
    cv2.imwrite(str(folder / "a.png"), numpy.zeros((height, width), numpy.uint8))
    labels = []
    for _ in range(200):
        turned = numpy.zeros((width, height), numpy.uint8)
        centre, radius = random.integers(0, [height, width]).tolist(), int(random.integers(100, 1500))
        cv2.circle(turned, centre, radius, 1, radius // 2)
        labels.append({"image_id": 1, "category_id": 1, "segmentation": encoded(turned.T)})
    import_labels(folder, [{"id": 1, "file_name": "a.png"}], labels, {})
    command = [cli, "export", folder, "--to", "coco", "--validation", "0", folder.with_suffix(".back.json")]
    seconds, peak = subprocess.run(["time", "-f%e %M", *command], capture_output=True, check=True).stderr.split()[-2:]
    back = json.loads((folder.with_suffix(".back.json")).read_text())["annotations"]
    check(
        "large masks that changed",
        sum(a["segmentation"] != b["segmentation"] for a, b in zip(labels, back, strict=True)),
        0,
    )
    check(f"their export takes {float(seconds)} s, and MiB", int(peak) / 1024, 1024)


with tempfile.TemporaryDirectory() as temporary:
    check_model(Path(temporary), segmenter, "segment")
    check_model(Path(temporary), poser, "pose")
    check_large_image(Path(temporary))
