"""What a problem is: sentences, wordings, vocabulary and files."""
