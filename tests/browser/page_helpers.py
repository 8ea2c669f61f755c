"""Screen sizes as Playwright context options, and helpers that query exported pages."""

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
# 1280 by 720 and 1024 by 768, at 150% zoom.
ZOOMED_PROJECTORS = [
    {"viewport": {"width": 853, "height": 480}},
    {"viewport": {"width": 683, "height": 512}},
]
PRINTABLE_AREA = {
    "width": 673,
    "height": 918,
}  # 178 by 243 mm: inside the margins of both A4 and Letter
# The size of JupyterLab's output area at 1024 by 768, with the file browser open.
LAB_OUTPUT_AREA = {"viewport": {"width": 620, "height": 640}}


def find_horizontal_overflow(page, selector):
    """Return the text of each element that matches `selector` and overflows horizontally."""
    return page.locator(selector).evaluate_all(
        "nodes => nodes.filter(n => n.scrollWidth > n.clientWidth + 1).map(n => n.textContent)"
    )


def get_texts(tab, selector):
    """Return the text of each element that matches `selector`, in either browser."""
    script = "selector => [...document.querySelectorAll(selector)].map(node => node.textContent)"
    return [" ".join(text.split()) for text in tab.evaluate(script, selector)]


def get_page_url(site, prefix):
    """Return the URL of the page in `site` whose file name starts with `prefix`."""
    return next(site.glob(f"{prefix}*.html")).as_uri()
