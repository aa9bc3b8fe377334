"""From a command line to the record of a run that is still to be made."""
