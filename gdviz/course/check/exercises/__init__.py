"""The checks of the lessons. Each is a call of `make`, as a teacher's own would be."""
