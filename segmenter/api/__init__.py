"""The estimators that programs use. The package's root exports them."""
