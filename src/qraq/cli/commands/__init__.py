"""A module for each ``qraq`` subcommand. Each imports what it needs only when it runs."""
