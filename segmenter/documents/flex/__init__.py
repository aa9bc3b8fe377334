"""FLEx's interlinear texts and LIFT lexicons."""
