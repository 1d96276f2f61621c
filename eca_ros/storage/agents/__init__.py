"""Saved agents: the format (`saved_agent`) and a running agent's checkpoint (`state_file`)."""
