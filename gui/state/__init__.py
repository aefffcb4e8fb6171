"""What a window holds: the study, its data, checks, results and history. No widgets."""
