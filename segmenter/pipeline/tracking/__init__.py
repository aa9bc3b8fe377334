"""The MLflow store, and what is sent to it."""
