"""File input and output: the table reader, atomic writes, the manifest and CSV escaping."""
