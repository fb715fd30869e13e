"""What a run leaves behind: its folder, identity, provenance and tracking."""
