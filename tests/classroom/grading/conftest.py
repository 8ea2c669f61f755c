import pytest
from support.homework import Assignment


@pytest.fixture
def assignment(tmp_path):
    return Assignment(tmp_path, "student\nAnn Alpha\nBo Béta\nCy Gamma\n")
