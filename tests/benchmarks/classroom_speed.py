"""Time the classroom commands, compared with Jupyter's commands and an import-only notebook.

uv run python tests/benchmarks/classroom_speed.py
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from command_timing import METRICWISE, NOTEBOOKS, build_floor_command
from timing import measure_best_seconds

sys.path.append(str(Path(__file__).parents[1]))
from support.homework import run_sheet, write_roster, write_submission

JUPYTER = Path(sys.executable).with_name("jupyter")


def run_command(*command):
    with TemporaryDirectory() as directory:
        subprocess.run(command, cwd=directory, check=True, capture_output=True)


def start_and_stop_server(*command):
    """Start a server in an empty directory, and stop it as soon as it is listening."""
    command = [*command, "--no-browser"]
    with (
        TemporaryDirectory() as directory,
        subprocess.Popen(
            command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as server,
    ):
        if not any(b"is running at" in line for line in server.stderr):
            raise RuntimeError(f"{command} did not start.")
        server.terminate()
        server.communicate()


def prepare_class_commands(directory):
    """Return the calls to time for 120 students. All answers are wrong: the slowest case."""
    students = [f"student{number}" for number in range(1, 121)]
    homework_command = (
        METRICWISE,
        "homework",
        "1",
        "--roster",
        write_roster(directory, *students),
        "--out",
    )
    run_command(*homework_command, directory)
    for student in students:
        sheet, home_directory = (
            directory / "students" / f"{student}.ipynb",
            directory / "homes" / student,
        )
        write_submission(
            run_sheet(sheet, [0.1234] * 7, "word " * 150), directory / "in" / sheet.name
        )
        home_directory.mkdir(parents=True)
        for lesson in NOTEBOOKS:
            (home_directory / lesson.name).symlink_to(lesson)
    grade_command = METRICWISE, "grade", directory / "in", "--key", directory / "key.json", "--out"
    run_command(*grade_command, directory / "marks")
    run_progress = partial(run_command, METRICWISE, "progress")
    return {
        "`metricwise progress`, one learner": partial(
            run_progress, directory / "homes" / "student1"
        ),
        "`metricwise progress`, 120 students": partial(run_progress, directory / "homes"),
        "`metricwise homework`, 120 students": partial(run_command, *homework_command, "week"),
        "`metricwise grade`, 120 sheets": partial(run_command, *grade_command, "marks"),
        "`metricwise grade` again, reading marks.csv": partial(
            run_command, *grade_command, directory / "marks"
        ),
        "import-only floor": partial(run_command, *build_floor_command(directory)),
    }


if __name__ == "__main__":
    run_export = partial(run_command, METRICWISE, "export", "--out", "site")
    calls = {
        "`metricwise lab`, first start": partial(start_and_stop_server, METRICWISE, "lab"),
        "`jupyter lab`": partial(
            start_and_stop_server,
            JUPYTER,
            "lab",
            "--allow-root",
            "--LabApp.extension_manager=readonly",
        ),
        "`metricwise export`": run_export,
        "`metricwise export --handouts`": partial(run_export, "--handouts"),
        "`jupyter nbconvert --to html`": partial(
            run_command, JUPYTER, "nbconvert", "--to", "html", "--output-dir", ".", *NOTEBOOKS
        ),
    }
    print("| Command | Seconds |\n|---|--:|")
    with TemporaryDirectory() as directory:
        for name, seconds in measure_best_seconds(
            calls | prepare_class_commands(Path(directory)), repeats=3
        ).items():
            print(f"| {name} | {seconds:.1f} |")
