"""Terminal, notebook and HTML views of an assessment."""
