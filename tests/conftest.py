"""Session-scoped exports of the course. Tests must treat them as read-only."""

import socket

import pytest


def export_offline(output_directory, **options):
    # Imported lazily, because the import is slow and most tests do not need it.
    from metricwise.classroom.export import export_course

    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(socket, "socket")  # Make any network access fail.
        export_course(output_directory, **options)
    return output_directory


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return export_offline(tmp_path_factory.mktemp("site") / "new directory")


@pytest.fixture(scope="session")
def handouts(tmp_path_factory):
    return export_offline(tmp_path_factory.mktemp("handouts"), handouts=True)
