"""Reading of cells as labels."""

import pytest


class TestLabels:
    @pytest.mark.parametrize(
        "labels", [["None", "NA", "null"], ["01", "02", "1"], ["1", "1.0", "True"]]
    )
    def test_labels_are_not_converted(self, read_content, labels):
        table = read_content("churn,n\n" + "".join(f"{label},1\n" for label in labels))
        assert table["churn"].tolist() == labels

    def test_labels_are_normalized_to_most_frequent_spelling(self, read_content):
        table = read_content("churn,n\nyes,1\nYES ,1\nYes,1\n Yes,1\n")
        assert set(table["churn"]) == {"Yes"}
