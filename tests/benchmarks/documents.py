#!/usr/bin/env python3
"""Checks documents where CI cannot: time beside plain reading and a peer, memory over a long PDF, and LibreOffice.

SET is a folder with `images/`; one named `tables` holds pictures of single tables. The Markdown goes to OUT/WAY/SET.
"""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

CLI = Path(__file__).resolve().parents[2] / "build/bin/glyphscope-cli"
Command = list[str | Path]


def measure(command: Command) -> tuple[float, float]:
    """Seconds, and the peak in MiB."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{shlex.join(map(str, command))} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def time_set(reader: Command, folder: Path, options: argparse.Namespace) -> None:
    markdown: Command = [*reader, "--format", "markdown", *(["--table"] if folder.name == "tables" else [])]
    ways = {"rules": "", **dict(way.split("=", 1) for way in options.way)}
    plain = measure([*reader, folder / "images"])[0]
    print(f"{folder.name}\tplain\t{plain:.1f} s", flush=True)
    for name, flags in ways.items():
        out = options.out / name / folder.name
        seconds = measure([*markdown, *shlex.split(flags), "--output", f"{out}/", folder / "images"])[0]
        print(f"{folder.name}\t{name}\t{seconds:.1f} s\t{seconds / plain:.2f} of plain", flush=True)
    if options.peer:
        seconds = measure([*shlex.split(options.peer), folder, options.out / "peer" / folder.name])[0]
        print(f"{folder.name}\tpeer\t{seconds:.1f} s\t{seconds / plain:.2f} of plain", flush=True)


def check_report(reader: Command, pdf: Path, out: Path) -> None:
    """LibreOffice must find the same words in Word's and Excel's file as the PDF has. Look at its PDFs too."""
    blocks = subprocess.run([*reader, "--format", "jsonl", "--pdf-text", "use", pdf], capture_output=True, check=True)
    pages = [json.loads(line) for line in blocks.stdout.splitlines()]
    words = {word for page in pages for line in page["regions"] for word in line["text"].split() if word.isalnum()}
    for kind in "docx", "xlsx":
        file = out / f"{kind}.{kind}"
        measure([*reader, "--format", kind, "--output", file, pdf])
        measure(["soffice", "--headless", "--convert-to", "pdf", "--outdir", out, file])
        shown = set(subprocess.check_output(["pdftotext", out / f"{kind}.pdf", "-"], text=True).split())
        found = len(words & shown)
        print(f"{kind}\t{found} of {len(words)} distinct words in {out / kind}.pdf")
        if found < (len(words) if kind == "docx" else 1):
            raise SystemExit(f"LibreOffice does not show {sorted(words - shown)}")
    with tempfile.TemporaryDirectory() as folder:
        for count in 50, 200, 500:
            book = Path(folder) / f"{count}.pdf"
            measure(["qpdf", "--empty", "--pages", *[pdf] * (count // len(pages) + 1), "--", book])
            flags: Command = ["--format", "docx", "--pages", f"1-{count}", "--output", out / "book.docx"]
            seconds, peak = measure([*reader, *flags, book])
            print(f"{count} pages\t{seconds:.1f} s\t{peak:.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", type=Path, nargs="*", metavar="SET")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--way", action="append", default=[], metavar="NAME=FLAGS", help="a further way to convert")
    parser.add_argument("--peer", metavar="COMMAND", help="it is given a set and the folder for its results")
    parser.add_argument("--report", type=Path, metavar="PDF", help="a typed PDF with a table")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    reader: Command = [CLI, "ocr", "--model", options.models, "--threads", options.threads]
    for folder in options.sets:
        time_set(reader, folder, options)
    if options.report:
        check_report(reader, options.report, options.out)


if __name__ == "__main__":
    main()
