"""Distribute the lessons (JupyterLab, web pages, handouts), and assign and grade homework."""
