"""What cardref writes to disk. Every file that it reads back carries its format version."""
