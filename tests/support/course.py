"""Read the lessons, and run one in-process so that tests can inspect its variables."""

import ast
import re
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import nbformat

from metricwise import plots

ROOT = Path(__file__).parents[2]
NOTEBOOKS = {path.name[:2]: path for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))}
GLOSSARY = ROOT / "notebooks" / "glossary.ipynb"

# A non-default value for every parameter of every lesson.
OTHER_PARAMETERS = {
    "01": {"seed": 1, "test_share": 0.4},
    "02": {"seed": 1, "eagerness": 50, "beta": 0.5},
    "03": {"seed": 1, "threshold": 0.8, "copies": 100},
    "04": {"seed": 1, "prevalence": 0.2, "warp": 2},
    "05": {"seed": 1, "recall_target": 0.7, "sensitivity": 0.7, "specificity": 0.99},
    "06": {"seed": 1, "precision_floor": 0.97},
    "07": {"seed": 1, "miss_cost": 15},
    "08": {"seed": 1, "test_share": 0.4},
    "09": {"seed": 1, "figure_folder": "figures/churn"},
    "10": {"seed": 1, "noise_positives": 30},
    "11": {"seed": 1, "capacity": 90, "offer_cost": 5, "customer_value": 900, "save_rate": 0.5},
    "12": {"seed": 1, "test_share": 0.4},
    "13": {"seed": 1, "test_share": 0.4},
    "14": {"seed": 1, "prevalence": 0.1, "true_auc": 0.8},
    "17": {"seed": 1, "n_folds": 3, "n_repeats": 4, "n_candidates": 5},
    "18": {
        "seed": 1,
        "false_alarm_cost": 2000,
        "loss_share": 0.3,
        "review_cost": 500,
        "target_coverage": 0.7,
    },
    "19": {"seed": 1, "threshold_women": 0.5, "threshold_men": 0.6, "unrecorded": 0.2},
    "20": {"seed": 1, "flip_rate": 0.25, "to_read": 12},
    "21": {"seed": 1, "human_labels": 300},
    "22": {"seed": 1, "calls_per_month": 2000, "window": 6},
}
LESSONS = ["00", *OTHER_PARAMETERS]


def read_lesson(lesson_number):
    return nbformat.read(NOTEBOOKS[lesson_number], as_version=4)


def get_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def get_tagged_cells(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def get_parameter_ranges(lesson_number):
    """Return the `(minimum, maximum)` of each numeric parameter except `seed`."""
    source = next(
        cell.source
        for cell in get_code_cells(read_lesson(lesson_number))
        if "check_parameters(" in cell.source
    )
    rules = {
        keyword.arg: eval(ast.unparse(keyword.value))
        for keyword in ast.parse(source).body[0].value.keywords
    }
    return {
        name: (rule[0], rule[-1])
        for name, rule in rules.items()
        if name != "seed" and rule is not str
    }


def get_exercises(notebook):
    """Return each exercise as three consecutive cells: the stub, the check and the solution."""
    stub_indices = [notebook.cells.index(stub) for stub in get_tagged_cells(notebook, "exercise")]
    return [notebook.cells[index : index + 3] for index in stub_indices]


def insert_solutions(notebook):
    for stub, _, solution in get_exercises(notebook):
        [stub.source] = re.findall(r"```python\n(.*?)```", solution.source, re.DOTALL)
    return notebook


def get_outputs(cells, mime_type):
    return [
        output.data[mime_type]
        for cell in cells
        for output in cell.outputs
        if mime_type in output.get("data", {})
    ]


@dataclass
class Run:
    """The variables, stdout and PNG images of an executed notebook."""

    variables: SimpleNamespace = field(default_factory=SimpleNamespace)
    printed: StringIO = field(default_factory=StringIO)
    images: list = field(default_factory=list)
    clipped_figures: list = field(default_factory=list)  # Alt texts of figures that overflow.


def execute_cell(source, namespace):
    """Execute `source` in `namespace`, and return the value of its final expression, if any."""
    module = ast.parse(source)
    last_expression = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), namespace)
    return last_expression and eval(
        compile(ast.Expression(last_expression), "<cell>", "eval"), namespace
    )


def run_lesson(lesson_number, **parameters):
    return run_notebook(read_lesson(lesson_number), **parameters)


def run_notebook(notebook, **parameters):
    """Run `notebook` with solutions in place of its stubs, overriding `parameters`."""
    run, original_show = Run(), plots.show

    def show_and_check_bounds(alt, **options):
        figure = plt.gcf()
        original_show(alt, **options)
        figure_bounds = figure.bbox_inches.padded(0.01)
        if figure_bounds.count_contains(figure.get_tightbbox().corners()) < 4:
            run.clipped_figures.append(alt)

    def capture_output(value, raw=False):
        if hasattr(value, "_ipython_display_"):
            value._ipython_display_()
        elif raw:
            print(value["text/plain"])
        elif hasattr(value, "_repr_png_"):
            run.images.append(value._repr_png_()[0])
        elif value is not None:
            print(value)

    with (
        plt.rc_context(),
        redirect_stdout(run.printed),
        mock.patch.object(plots, "show", show_and_check_bounds),
        mock.patch("IPython.display.display", capture_output),
    ):
        for cell in get_code_cells(insert_solutions(notebook)):
            capture_output(execute_cell(cell.source, vars(run.variables)))
            if "parameters" in cell.metadata.get("tags", []):
                vars(run.variables).update(parameters)
    return run
