"""Measure the time and memory of a command, and build the commands that run notebooks."""

import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil

IMPORT_STATEMENT = "import pandas, sklearn, xgboost, matplotlib.pyplot"
METRICWISE = str(Path(sys.executable).with_name("metricwise"))
NOTEBOOKS = sorted(Path(__file__).parents[2].glob("notebooks/[0-9]*.ipynb"))


def build_papermill_command(notebook, output_directory):
    return [
        sys.executable,
        "-m",
        "papermill",
        str(notebook),
        str(Path(output_directory, "out.ipynb")),
    ]


def build_floor_command(output_directory):
    """Return a command that runs an import-only notebook, the lower bound for any lesson."""
    kernelspec = {"name": "python3", "language": "python", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(IMPORT_STATEMENT)]
    path = Path(output_directory, "floor.ipynb")
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), path)
    return build_papermill_command(path, output_directory)


def measure_command(command):
    """Run `command`; return the elapsed seconds and the peak RSS of its process tree in MB."""
    start, peak_bytes = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            process_tree = [process, *process.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in process_tree))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak_bytes / 1e6
