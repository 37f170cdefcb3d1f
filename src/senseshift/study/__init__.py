"""What follows a scan: reading every use of a word, and correcting its senses."""
