"""`rparity verify`: check a user's port against a reference, and say why it differs."""
