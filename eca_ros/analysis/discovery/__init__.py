"""What `eel` finds in a stream with no answer key. Start at `report`."""
