"""The Jinja configuration and the CSS that all pages share."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def create_environment(package: str) -> Environment:
    """Load templates from the `templates` directory of `package`, and then from this one.

    All values are escaped, so that a user's text stays text. An undefined name raises an error.
    """
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("metricwise")])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
