"""CSV, JSON and workbooks, and finding a table's header and columns."""
