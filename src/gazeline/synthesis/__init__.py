"""The renderer of labelled eyes and faces."""
