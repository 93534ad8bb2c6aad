"""Around the lessons: exercise checks, the playground, export and the command line."""
