"""The glosser. A sentence goes through its modules in this order:

    matching, analogies   which morphemes each stretch of a word may be (`lexicon` has the counts)
    parsing               the likeliest ways to make the word of those, with at most one new stem
    parse_features        what speaks for each of these, wherever the word stands
    passages              sentences and translations as arrays
    new_stems             which words of the translation a new stem may mean
    choices, contexts     each word's candidates in its sentence, with their features
    chooser               a chain CRF, which gives each candidate a probability
    settling              one cut and one meaning for each new stem

`model` runs them, and `training` makes the CRF's examples.
"""
