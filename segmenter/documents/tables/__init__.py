"""Tables: delimited text and Excel workbooks, as rows of cells and as sentences."""
