"""Times another tool, inside that tool's environment: peer.py NAME FRAMES.npy.

For each line of its input it goes through the frames afresh, and prints the ms that one took.
"""

import sys
import time

import numpy as np


def mediapipe_mesh():
    import mediapipe

    mesh = mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True)
    return lambda rgb, index: bool(mesh.process(rgb).multi_face_landmarks)


def gazefollower_default():
    """The two stages that its `process_frame` runs, without its camera and window."""
    from gazefollower.face_alignment import MediaPipeFaceAlignment
    from gazefollower.gaze_estimator import MGazeNetGazeEstimator

    faces, gaze = MediaPipeFaceAlignment(), MGazeNetGazeEstimator()
    return lambda rgb, index: bool(gaze.detect(rgb, faces.detect(index * 10**9 // 30, rgb)).status)


if __name__ == "__main__":
    start_tool = {"mediapipe": mediapipe_mesh, "gazefollower": gazefollower_default}[sys.argv[1]]
    frames = np.load(sys.argv[2])
    for _ in sys.stdin:
        process = start_tool()
        process(frames[0], 0)
        start_s = time.perf_counter()
        answered = sum(process(rgb, index) for index, rgb in enumerate(frames[1:], 1))
        if not answered:
            sys.exit("it found no face")
        print("ms", (time.perf_counter() - start_s) / (len(frames) - 1) * 1000, flush=True)
