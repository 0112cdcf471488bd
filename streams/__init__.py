"""Everything that moves events: the engine, its runners, HTTP, files and the CLI."""
