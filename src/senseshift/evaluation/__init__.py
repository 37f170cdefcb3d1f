"""Results and spaces against human judgements."""
