"""What every sampler shares: the loop, schedules, estimates and checkpoints."""
