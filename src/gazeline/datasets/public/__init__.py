"""One reader for each public data set, as it is downloaded."""
