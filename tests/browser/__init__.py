"""Tests that run in Chromium and Firefox."""
