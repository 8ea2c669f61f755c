"""Render an exported page from a list of cells."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from metricwise.classroom.export.page import Page


def render_page(*cells, title=""):
    lesson = new_notebook(cells=[new_markdown_cell(f"# {title}"), *cells])
    return Page("lesson.ipynb", lesson).render()


def make_stream_cell(*texts):
    return new_code_cell(outputs=[new_output("stream", text=text) for text in texts])


def make_display_cell(data, **metadata):
    return new_code_cell(outputs=[new_output("display_data", data, metadata=metadata)])
