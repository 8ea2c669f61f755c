"""Copy the lessons to a working directory and open them in JupyterLab."""

import os
from pathlib import Path

import nbformat
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from ..exceptions import InputError
from ..exercises.progress import DEFAULT_LESSONS_DIRECTORY, Progress
from ..formatting import format_list
from .lesson_copies import create_learner_copy, is_out_of_date, load_installed_lessons


def start_lab(arguments: list[str]) -> None:
    """Serve the lessons until the user stops JupyterLab."""
    directory, options = split_arguments(arguments)
    try:
        added_names = copy_lessons(directory)
    except OSError as error:
        raise OSError(
            f"Cannot copy the lessons to {directory}: {error.strerror}. Choose another directory."
        ) from error
    print(f"Lessons are in {directory} ({len(added_names)} added, none overwritten).")
    lessons = load_installed_lessons()
    if outdated := [name for name in lessons if is_out_of_date(directory / name, lessons[name])]:
        advice = "To get one, rename your copy and start again."
        print(f"Newer versions are available of {format_list(outdated, max_items=3)}. {advice}")
    print(Progress(directory).format_summary(), flush=True)

    # This directory has our "python3" kernelspec, which must take precedence over any other. Its
    # settings open lesson 00, autosave often, allow root (for containers), and disable network use.
    config_directory = str(Path(__file__).with_name("jupyter"))
    for variable in "JUPYTER_PATH", "JUPYTER_CONFIG_PATH":
        os.environ[variable] = os.pathsep.join(
            filter(None, [config_directory, os.environ.get(variable)])
        )
    if not any(option.startswith("--ServerApp.root_dir") for option in options):
        options.append(f"--ServerApp.root_dir={directory}")
    LabApp.launch_instance(options)


def split_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """Separate the directory from JupyterLab's options and their values, as in `--port 8890`."""
    directories: list[str] = []
    options: list[str] = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        (options if is_option or expects_value else directories).append(argument)
        expects_value = (
            is_option and "=" not in argument and argument.lstrip("-") not in LabApp.flags
        )
    if len(directories) > 1:
        raise InputError(
            f"Expected one directory, got {format_list(directories)}. Quote a path with spaces."
        )
    if any(option.startswith("--notebook-dir") for option in options):
        raise InputError("Pass the directory without an option: metricwise lab DIR.")
    directory = Path(directories[0] if directories else DEFAULT_LESSONS_DIRECTORY)
    return directory.expanduser().resolve(), options


def copy_lessons(directory: Path) -> list[str]:
    """Copy the lessons that are missing from `directory`, and return their names.

    The new copies are trusted, so that their explorers are live before they are run. A notebook
    already in the directory has an unknown origin, so it is not signed.
    """
    directory.mkdir(parents=True, exist_ok=True)
    added_names = []
    with NotebookNotary() as notary:
        for name, lesson in load_installed_lessons().items():
            if not os.path.lexists(directory / name):
                # Rename last, so that a partial or unsigned copy is never kept as a user's file.
                temporary_path = directory / f".{name}.part"
                nbformat.write(copy := create_learner_copy(lesson), temporary_path)
                notary.sign(copy)
                temporary_path.replace(directory / name)
                added_names.append(name)
    return added_names
