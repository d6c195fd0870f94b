"""Images, video and cameras: frames with their true time."""
