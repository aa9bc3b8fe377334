"""Word segmentation: models, samplers, starts and scores."""
