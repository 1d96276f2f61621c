"""EEL's stripe game, and the stream of symbols that it is played on."""
