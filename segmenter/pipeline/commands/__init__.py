"""The commands that are no Hydra job. Each has `main(arguments)`."""
