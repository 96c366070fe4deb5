"""Reading a user's R files without R, to tell which statements a function needs."""
