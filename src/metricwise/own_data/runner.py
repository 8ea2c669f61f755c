"""Run notebook 15 or 16 on a user's file, and write the results to a directory."""

import os
import signal
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from tqdm.contrib import DummyTqdmFile  # type: ignore[import-untyped]

from ..exceptions import InputError
from .kernel_manager import LocalKernelManager
from .output_directory import (
    CHECKSUM_KEY,
    NOTEBOOK,
    check_directory,
    compute_checksum,
    write_report_files,
)

_NOTEBOOKS = {"report": "15_report_your_predictions.ipynb", "study": "16_study_your_table.ipynb"}


def run_command(command: str, file: str, out: str, **options: Any) -> list[Path]:
    """Run "report" or "study" with the parameters of its notebook, and list the files written.

    Nothing in `out` changes until all of them are ready.
    """
    input_path, directory = Path(file).expanduser(), Path(out).expanduser()
    names = ["report.html", NOTEBOOK, "metrics.csv"]
    names += ["predictions.csv"] * (command == "study") + ["by.csv"] * bool(options["by"])
    # The directory is checked now as well as at the end, so that a long run is not wasted.
    existing_parent = next(
        path for path in (directory, *directory.absolute().parents) if path.exists()
    )
    if not (existing_parent.is_dir() and os.access(existing_parent, os.W_OK)):
        raise InputError(f"Cannot write to {directory}. Name another output directory.")
    check_directory(directory, names, input_path)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    with TemporaryDirectory(ignore_cleanup_errors=True) as staging_directory:
        parameters = {"file": str(input_path.absolute()), **options, "out": "."}
        _execute_notebook(_NOTEBOOKS[command], parameters, Path(staging_directory))
        return write_report_files(
            directory,
            {name: Path(staging_directory, name).read_bytes() for name in names},
            input_path,
        )


def _execute_notebook(name: str, parameters: dict[str, Any], directory: Path) -> None:
    template = files("metricwise.notebooks").joinpath(name).read_text(encoding="utf-8")
    try:
        notebook = papermill.execute_notebook(
            nbformat.reads(template, as_version=4),
            None,
            parameters,
            cwd=directory,
            progress_bar={"desc": "Working", "leave": False},
            # The bar counts cells. What a study prints, such as each fold, shows above it.
            stdout_file=DummyTqdmFile(sys.stderr) if name == _NOTEBOOKS["study"] else None,
            kernel_manager_class=LocalKernelManager,
        )
    except papermill.PapermillExecutionError as error:
        cause = (
            "" if error.ename == InputError.__name__ else f"The notebook failed: {error.ename}: "
        )
        # Keep the whole message: a library that cannot load gives its advice after the first line.
        raise InputError(cause + error.evalue.strip()) from error
    except DeadKernelError as error:
        raise InputError(
            "The kernel was killed, possibly for lack of memory. Nothing was written."
        ) from error
    except RuntimeError as error:
        # An interrupt can land in the event loop, which then fails as it shuts the kernel down.
        if isinstance(error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from error
        raise
    # papermill records an interrupt, and then returns as if it had finished.
    if any(cell.metadata.papermill["status"] != "completed" for cell in notebook.cells):
        raise KeyboardInterrupt
    notebook.metadata[CHECKSUM_KEY] = compute_checksum(notebook.cells)
    notebook.metadata.papermill["input_path"] = name  # or it holds the whole template
    nbformat.write(notebook, directory / NOTEBOOK)
