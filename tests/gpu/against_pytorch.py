"""against_pytorch.py BACKEND times torchvision's networks in eager PyTorch and in our engine, beside gpu-check.

Both sides start and end in host memory. For f32, PyTorch's TF32 is off; for f16 it runs the whole network in halves.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
import torchvision

NETWORKS = [("resnet50", 1, 224), ("resnet50", 16, 224), ("mobilenet_v3_large", 1, 224), ("mobilenet_v3_large", 1, 960)]


def pytorch_milliseconds(network: torch.nn.Module, images: torch.Tensor, device: str, kind: torch.dtype) -> float:
    network = network.to(device, kind)
    times = []
    with torch.inference_mode():
        for _ in range(40):
            start = time.perf_counter()
            network(images.to(device).to(kind)).float().cpu()
            times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[10:])


def our_milliseconds(backend: str, model: Path, images: torch.Tensor, precision: str) -> float:
    shape = "x".join(map(str, images.shape))
    return float(
        subprocess.check_output([Path(__file__).with_name("gpu-check"), backend, "time", model, shape, precision])
    )


def main(backend: str) -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    device = "cuda" if torch.cuda.is_available() else "cpu"
    kinds = {"f32": torch.float32, "f16": torch.float16} if device == "cuda" else {"f32": torch.float32}
    print(f"PyTorch {torch.__version__} on {device}, Glyphscope on {backend}; a ratio under 1 means that we are faster")
    for name, batch, side in NETWORKS:
        network = torchvision.models.get_model(name).eval()
        images = torch.rand(batch, 3, side, side)
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "network.onnx"
            torch.onnx.export(network, (images,), model, opset_version=17, dynamo=False)
            for precision, kind in kinds.items():
                ours = our_milliseconds(backend, model, images, precision)
                theirs = pytorch_milliseconds(network, images, device, kind)
                print(
                    f"{name} {batch}x{side} {precision}: {ours:.2f} ms / {theirs:.2f} ms = {ours / theirs:.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1])
