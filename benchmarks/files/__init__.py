"""Whether one essay reads the same from every format, and what reading costs."""
