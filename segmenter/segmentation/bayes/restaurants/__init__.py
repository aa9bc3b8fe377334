"""The Chinese restaurants that hold a model's counts."""
