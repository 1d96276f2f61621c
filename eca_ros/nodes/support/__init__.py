"""What the nodes share: parameters, topics, discovery, signals, rate limits and checkpoints."""
