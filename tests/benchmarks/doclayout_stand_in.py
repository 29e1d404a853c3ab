#!/usr/bin/env python3
"""Exports transformers' PP-DocLayoutV3 with seeded weights, and with the inputs and outputs of Paddle's own export.
It checks arithmetic only: its boxes mean nothing."""

import argparse
from pathlib import Path
from typing import Self

import torch
from transformers import PPDocLayoutV3Config, PPDocLayoutV3ForObjectDetection

CLASSES = ["text", "paragraph_title", "table", "image"]
SIDE = 800


class Export(torch.nn.Module):
    def __init__(self: Self, queries: int) -> None:
        super().__init__()
        self.queries = queries
        config = PPDocLayoutV3Config(id2label=dict(enumerate(CLASSES)), num_queries=queries)
        self.detector = PPDocLayoutV3ForObjectDetection(config)

    def forward(self: Self, size: torch.Tensor, image: torch.Tensor, scale: torch.Tensor) -> tuple[torch.Tensor, ...]:
        found = self.detector(image)
        centres, sides = found.pred_boxes[0].split(2, dim=1)
        boxes = torch.cat([centres - sides / 2, centres + sides / 2], 1) * (size / scale).flip(1).repeat(1, 2)
        is_before = found.order_logits[0].sigmoid() * (1 - torch.eye(self.queries))
        order = is_before.sum(0).argsort()
        ranks = torch.zeros_like(order).scatter(0, order, torch.ones_like(order).cumsum(0) - 1)
        scores, best = found.logits[0].sigmoid().flatten().topk(self.queries)
        query = best // len(CLASSES)
        columns = [(best % len(CLASSES))[:, None], scores[:, None], boxes[query], ranks[query, None]]
        rows = torch.cat([column.float() for column in columns], 1)
        return rows, torch.tensor([self.queries], dtype=torch.int32), (found.out_masks[0, query] > 0).int()


def export(folder: Path, queries: int) -> None:
    torch.manual_seed(0)
    model = Export(queries).eval()
    inputs = (torch.tensor([[SIDE, SIDE]]).float(), torch.rand(1, 3, SIDE, SIDE), torch.ones(1, 2))
    with torch.no_grad():
        # The usual start lets the signal die out, and then all scores tie.
        for layer in model.modules():
            if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear):
                layer.weight.normal_(0, layer.weight[0].numel() ** -0.5 * (1.3 if layer.weight.dim() == 4 else 0.5))
        folder.mkdir(parents=True, exist_ok=True)
        names = ["im_shape", "image", "scale_factor"]
        torch.onnx.export(model, inputs, folder / "inference.onnx", input_names=names, opset_version=17, dynamo=False)
    (folder / "inference.yml").write_text(f"label_list: {CLASSES}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, default=300)
    options = parser.parse_args()
    export(options.folder, options.queries)
