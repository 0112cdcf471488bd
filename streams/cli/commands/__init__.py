"""One module a command. Each imports its heavy parts inside the command, so `--help` is instant."""
