"""Call a user's Python function, in a child process so that it may do anything."""
