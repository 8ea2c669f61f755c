"""The datasets that the lessons use. README.md gives their sources and licences."""
