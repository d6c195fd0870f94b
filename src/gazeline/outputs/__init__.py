"""Tables, overlays, streams and the formats of other tools."""
