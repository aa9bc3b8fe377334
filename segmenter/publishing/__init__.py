"""Dictionaries, texts, examples and archives. This package reads sentences, and knows no model.

about                       what the user states once
examples, abbreviations     a sentence as columns, and the labels in them
dictionary, alphabet        entries, and their order
web, latex, word, plain     how those look in each medium; `wrapping` breaks their lines
lift, cldf                  and in each archive's format
folder                      putting files down without touching what the user has edited
publication                 all of that, in turn
"""
