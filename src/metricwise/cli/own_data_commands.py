"""The arguments of `report` and `study`."""

from typing import Any

from .options import COLUMN_LIST, OUTPUT_DIRECTORY


def add_report_command(commands: Any) -> None:
    parser = _add_table_command(
        commands,
        "report",
        "judge the predictions in a file",
        "Judge one or more models from a file of true labels and their predictions. "
        "Writes report.html, report.ipynb and metrics.csv.",
        required_options="(--score COL ... | --prediction COL ...) ",
    )
    add = parser.add_argument
    add(
        "--score",
        **COLUMN_LIST,
        help="scores, a column for each model; with more than two classes, one model's "
        "probabilities, a column named after each class",
    )
    add("--prediction", **COLUMN_LIST, help="predicted labels, a column for each model")
    add("--missing", default="", metavar="HOW", help="for rows with no score: drop, or lowest")


def _parse_cost(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def add_study_command(commands: Any) -> None:
    parser = _add_table_command(
        commands,
        "study",
        "fit, choose and test models on a table",
        "Fit several models to a table of features, choose one by cross-validation and test it "
        "once. Writes report.html, report.ipynb, metrics.csv and predictions.csv.",
    )
    add = parser.add_argument
    add(
        "--metric",
        default="",
        help="what chooses the model (default: f1, f1_macro, or the costs or target)",
    )
    add("--time", **COLUMN_LIST, help="validate and test on later rows, by this date or number")
    add("--keep", **COLUMN_LIST, help="use these columns, whatever they look like")
    add("--drop", **COLUMN_LIST, help="do not use these columns")


def _add_table_command(
    commands: Any, name: str, summary: str, description: str, required_options: str = ""
) -> Any:
    # FILE comes first, or a list of columns would take it for one more.
    usage = f"%(prog)s FILE --label COL [--positive V] {required_options}--out DIR [options]"
    parser = commands.add_parser(name, help=summary, usage=usage, description=description)
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV, TSV, gzipped CSV, xlsx or Parquet file")
    add("--label", required=True, metavar="COL", help="the column of true labels")
    add(
        "--positive", default="", metavar="V", help="the label to find, of two (default: 1 or true)"
    )
    add("--out", **OUTPUT_DIRECTORY)
    add(
        "--group", default="", metavar="COL", help="says which rows are one person or case; or none"
    )
    add(
        "--ignore-labels",
        **COLUMN_LIST | {"metavar": "V"},
        help="leave out the rows with these labels; or none, to keep every label as a class",
    )
    add("--weight", default="", metavar="COL", help="sampling weights; or none")
    add("--by", default="", metavar="COL", help="a column to break the results down by")
    add("--seed", type=int, default=0, metavar="N", help="decides every random step (default: 0)")
    add = parser.add_argument_group("threshold and costs, for two classes").add_argument
    for option, meaning in {
        "--threshold": "flag the rows that score X or more",
        "--recall-target": "pick the highest threshold that finds this share of the positives",
        "--precision-floor": "pick the threshold that finds most at this precision or more",
    }.items():
        add(option, type=float, metavar="X", help=meaning)
    for option, meaning in {
        "--cost-fp": "the cost of a false alarm: a number, or a column",
        "--cost-fn": "the cost of a miss; without --threshold, costs pick the cheapest one",
    }.items():
        add(option, type=_parse_cost, metavar="X", help=meaning)
    add = parser.add_argument_group("reading the file (seldom needed)").add_argument
    add("--sheet", default="", metavar="NAME", help="the sheet, if several hold the label")
    add("--encoding", default="", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")
    add("--decimal", default="", metavar="MARK", help='"." or ",", if the file leaves it in doubt')
    return parser
