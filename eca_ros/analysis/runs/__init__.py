"""An agent's runs in a bag: their traces, scores and comparison. Start at `trace`."""
