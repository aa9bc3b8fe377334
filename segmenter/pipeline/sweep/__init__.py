"""Many runs: watching over them, and ranking them."""
