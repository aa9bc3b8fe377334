"""Finding words by statistics that name no letter, weighed by networks that were trained once."""
