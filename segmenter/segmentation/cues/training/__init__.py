"""Learning the networks from texts that have their spaces."""
