"""Words, sentences, code spans and Markdown. Pure."""
