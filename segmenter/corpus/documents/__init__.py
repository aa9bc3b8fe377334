"""Users' own files, which hold the text in one field among others, and get its words added."""
