"""What the nodes share: parameters, topics, discovery, pacing and checkpoints."""
