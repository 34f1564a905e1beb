"""What a command would do, with nothing stored and no seed touched."""
