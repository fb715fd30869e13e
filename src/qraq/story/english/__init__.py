"""Reading English exactly or not at all: words are tagged, parsed, and then told as plain sentences."""
