"""Files to an encoded corpus. Text is read and tokenised once."""
