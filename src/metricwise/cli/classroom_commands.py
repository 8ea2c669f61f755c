"""The arguments of the commands for learners and teachers."""

from typing import Any

from .options import COLUMN_LIST, OUTPUT_DIRECTORY, parse_path

_INSTALL_FROM = {
    "metavar": "URL",
    "help": "start each notebook with a cell that installs metricwise from this git URL or wheel "
    "where it is missing, as on Google Colab",
}
_REQUIRED_FILE: dict[str, Any] = {"required": True, "type": parse_path, "metavar": "FILE"}
# Each of these functions takes its command's options, and returns the text to print.
CLASSROOM_HANDLERS = {
    "export": "metricwise.classroom.export:export_course",
    "progress": "metricwise.classroom.class_progress:describe_progress",
    "homework": "metricwise.classroom.homework:assign_homework",
    "grade": "metricwise.classroom.grading:grade_submissions",
    "gradebook": "metricwise.classroom.grading.gradebook:write_gradebook",
}


def add_classroom_commands(commands: Any) -> None:
    commands.add_parser(
        "lab",
        help="copy the lessons to a directory and open them in JupyterLab",
        usage="%(prog)s [DIR] [JupyterLab options]",
        description="Copy the lessons to DIR (default: ./metricwise-lessons) and open the first "
        "one in JupyterLab. Lessons that are already there are never overwritten. Options such "
        "as --port 8890 and --no-browser go to JupyterLab.",
    )
    add = commands.add_parser(
        "progress",
        help="show which exercises are done, for a learner or a class",
        description="Read the verdicts saved in the lessons in DIR (default: ./metricwise-lessons, "
        "or else the current directory), and show what is right, wrong and not started. For a "
        "directory of students' directories, show who is stuck where, and the most common errors.",
    ).add_argument
    add("directory", nargs="?", type=parse_path, metavar="DIR", help="the directory to read")

    add = commands.add_parser(
        "export",
        help="write the course as web pages, or as handouts",
        description="Write the course as linked pages that need no installation and no network. "
        "It never overwrites a file that it did not write, or one that was edited since.",
    ).add_argument
    add("--out", dest="output_directory", **OUTPUT_DIRECTORY)
    add("--handouts", action="store_true", help="add notebooks; leave out solutions and notes")
    add("--install-from", **_INSTALL_FROM)

    add = commands.add_parser(
        "homework",
        help="write a week's homework, with different numbers for each student",
        description="Write a sheet for each student in DIR/students, and the answers in "
        "DIR/key.json. Run it again to add students: nobody else's numbers change.",
    ).add_argument
    add("week", type=int, metavar="WEEK", help="the week of the class plan, from 1 to 9")
    _add_roster_options(add)
    add("--out", dest="output_directory", **OUTPUT_DIRECTORY)
    add("--install-from", **_INSTALL_FROM)
    add(
        "--rename",
        dest="renames",
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD", "NEW"),
        help="keep the sheet of OLD for the student whose name or ID is now NEW",
    )

    add = commands.add_parser(
        "grade",
        help="mark the homework that students submitted",
        description="Mark the answers saved in the sheets, without running any student's code. "
        "Writes marks.csv, summary.html, written.html and each student's feedback. A later run "
        "keeps the earlier results, and what you typed in marks.csv.",
    ).add_argument
    add("directory", type=parse_path, metavar="SUBMISSIONS", help="the unpacked download")
    add("--key", dest="key_path", **_REQUIRED_FILE, help="the homework's key.json")
    add("--out", dest="output_directory", **OUTPUT_DIRECTORY)
    add(
        "--lessons-url",
        metavar="URL",
        help="where you published the exported lessons, for the links in the feedback "
        "(default: the student's own JupyterLab)",
    )

    add = commands.add_parser(
        "gradebook",
        help="join the weeks' totals to the roster, for import into a course site",
        description="Write the roster as it was exported, with a column of totals for each week.",
    ).add_argument
    add("marks_directories", nargs="+", type=parse_path, metavar="MARKS_DIR", help="from grade")
    _add_roster_options(add)
    add("--out", dest="output_path", **_REQUIRED_FILE, help="the CSV file to write")


def _add_roster_options(add: Any) -> None:
    add("--roster", dest="roster_path", **_REQUIRED_FILE, help="the class list, as CSV or xlsx")
    add(
        "--student-column",
        dest="student_columns",
        **COLUMN_LIST,
        help="the roster's columns that make up a name (default: as before, or student)",
    )
    add(
        "--id-column",
        metavar="COL",
        help="the roster's column of IDs, logins or emails; a row with none is not a student",
    )
