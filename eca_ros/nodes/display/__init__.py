"""Pictures of a run: RViz markers, bag playback and the terminal view's listener."""
