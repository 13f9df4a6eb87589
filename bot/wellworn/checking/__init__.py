"""What a change lacks, going by the entries, and how that is said."""
