"""Ports that test the harness: wrong ones with their true causes, and faithful ones in many styles."""
