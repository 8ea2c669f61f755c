"""Imports from the optional `browser` dependency group.

If the group is not installed, the names are None. Pytest can then still collect the browser tests,
and conftest.py skips or fails each of them with the reason.
"""

__all__ = ["MISSING_MODULE", "create_connection", "expect", "sync_playwright"]

try:
    from playwright.sync_api import expect, sync_playwright
    from websocket import create_connection
except ModuleNotFoundError as error:
    MISSING_MODULE = error.name
    create_connection = expect = sync_playwright = None
else:
    MISSING_MODULE = None
