from dambook.units import keep_with_numbers
from docutils import nodes


def test_only_units_in_prose_are_tied_to_their_numbers():
    page = nodes.paragraph()
    page += nodes.Text("A 120 m dam and 3 models: ")
    page += nodes.inline(text="0.14")
    page += nodes.Text(" m by Eq. 9, not ")
    page += nodes.literal(text="2 m")
    keep_with_numbers(None, page, "page")
    assert page.astext() == "A 120\xa0m dam and 3 models: 0.14\xa0m by Eq.\xa09, not 2 m"
