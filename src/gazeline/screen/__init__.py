"""From gaze rays to points on a screen, and events in that signal."""
