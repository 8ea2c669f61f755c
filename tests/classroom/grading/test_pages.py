"""The feedback, the summary and the written answers."""

import pytest
from nbformat.v4 import new_code_cell
from support.homework import Assignment, write_submission

from metricwise.classroom.names import get_file_stem
from metricwise.exercises.exercise_types import PERCENT_HINT

ANN, BO, CY = "Ann Alpha", "Bo Béta", "Cy Gamma"


def list_common_errors(assignment):
    rows = assignment.parse_page("summary.html").select("#errors tr")[1:]
    return [(row.td.text, row.details.text) for row in rows]


def test_each_right_answer_earns_one_mark(assignment):
    right = [question.expected for question in assignment.get_questions(ANN)]
    assignment.submit_sheet(ANN, [*right[:2], 7, "high", [1, 2]])
    assignment.submit_sheet(BO, [])
    rows = assignment.run_grade()
    assert [row["mark"] for row in rows.values()] == ["2", "0", ""]
    assert [rows[ANN][question] for question in assignment.key.titles] == list("1100000")
    assert "Marked 2 of 3 students" in assignment.output


def test_feedback_names_known_error_and_summary_counts_it(assignment):
    for name, index in (ANN, 1), (BO, 0), (CY, 0):
        values = list(assignment.get_questions(name)[0].known_errors.values())
        assignment.submit_sheet(name, [float(values[index])])
    assignment.run_grade()
    common, rare, *_ = assignment.get_questions(ANN)[0].known_errors
    feedback = assignment.parse_page(f"feedback/{ANN}.html").text
    assert rare in feedback
    assert common not in feedback
    assert list_common_errors(assignment) == [("2", f"{common}{BO}; {CY}"), ("1", f"{rare}{ANN}")]
    rows = assignment.parse_page("summary.html").select("#questions tr")[1:3]
    counts = [[cell.text for cell in row.select(".number")] for row in rows]
    assert counts == [["0", "3", "0", "0"], ["0", "0", "0", "3"]]


def test_percentage_for_a_share_is_a_common_error(assignment):
    assignment.submit_sheet(ANN, [..., 100 * assignment.get_questions(ANN)[1].expected])
    assignment.run_grade()
    assert list_common_errors(assignment) == [("1", PERCENT_HINT + ANN)]


def test_code_is_shown_with_added_cells_but_without_given_data(assignment):
    notebook = assignment.solve_sheet(ANN, 0)
    index = next(i for i, cell in enumerate(notebook.cells) if cell.source.startswith("answer_1"))
    notebook.cells.insert(index, new_code_cell("baseline = 1 - y_true.mean()"))
    write_submission(notebook, assignment.inbox / "a.ipynb")
    assignment.run_grade()
    for name in f"feedback/{ANN}.html", "written.html":
        first, second, *_ = (block.text for block in assignment.parse_page(name).select("pre"))
        assert first.startswith("baseline = 1 - y_true.mean()\n\nanswer_1 = -99")
        assert second.startswith("answer_2 = -99")


def test_wrong_answers_link_to_sections_of_the_exported_site(assignment, site):
    assignment.submit_sheet(ANN, 5)
    assignment.run_grade("--lessons-url", "https://example.org/course/")
    assignment.run_grade()  # the URL is remembered
    links = [link["href"] for link in assignment.parse_page(f"feedback/{ANN}.html").select("a")]
    assert len(links) == 2
    for link in links:
        name, _, anchor = link.removeprefix("https://example.org/course/").partition("#")
        assert f'<h2 id="{anchor}">' in (site / name).read_text(encoding="utf-8")


def test_lessons_url_must_be_a_web_address(assignment):
    with pytest.raises(SystemExit, match="must start with https://"):
        assignment.run_grade("--lessons-url", "site")


def test_model_answer_is_in_feedback_but_not_in_the_sheet(assignment):
    assignment.submit_sheet(ANN, 0)
    assignment.run_grade()
    text = assignment.parse_page(f"feedback/{ANN}.html").select_one("#model-answer").text
    assert f"{assignment.get_questions(ANN)[3].expected:.3f}" in text
    assert text in assignment.parse_page("written.html").text
    assert text[20:70] not in assignment.get_sheet_path(ANN).read_text(encoding="utf-8")
    assert not assignment.parse_page(f"feedback/{BO}.html").select("#model-answer")


def test_user_text_stays_text(tmp_path):
    name = "=1+<b class=user>é"
    text = 'Use <script class="user">it</script> {{ key.secret }}\n\nRecorded f_beta: 1 — **né**'
    assignment = Assignment(tmp_path, f"student\n{name}\n")
    assignment.submit_sheet(name, ['<i class="user">'], recommendation=text)
    assignment.run_grade()
    assignment.edit_marks(f"'{name}", comment='<u class="user">')
    assert assignment.run_grade()[f"'{name}"]["file"].startswith("'=")
    feedback = f"feedback/{get_file_stem(name)}.html"
    for page in map(assignment.parse_page, ["written.html", feedback]):
        assert text in [quote.text for quote in page.select("blockquote")]
        assert name in page.text
        assert not page.select(".user")
    assert not assignment.parse_page("summary.html").select(".user")
