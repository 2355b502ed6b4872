"""The run store and the scheduler."""
