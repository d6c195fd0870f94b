"""MPIIFaceGaze (Zhang, Sugano, Fritz and Bulling): whole frames, with head pose and target."""

from collections.abc import Iterator

from gazeline.datasets.public.files import lines_of, locate, numbers
from gazeline.datasets.public.mpii import LICENCE, PERSON, Selection, labelled_for, rotation_of
from gazeline.datasets.reading import Reading, Request, read_picture
from gazeline.datasets.samples import cut_parts, sample_of
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.geometry.camera_files import load_camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import AngleMeaning

_NUMBERS = 26
_ROTATION, _POSITION, _TARGET = slice(14, 17), slice(17, 20), slice(23, 26)


def read_mpiifacegaze(request: Request) -> Reading:
    """Each frame once, or with MPIIGaze's lists, the 45,000 samples of its evaluation subset."""
    tables = locate(request.data, f"{PERSON}/{PERSON}.txt")
    selection = Selection(request.lists)
    info = StoreInfo("mpiifacegaze", LICENCE, AngleMeaning(), request.eye(), request.face())

    def samples() -> Iterator[Sample]:
        for path in tables:
            person = path.stem
            camera = load_camera(path.parent / "Calibration" / "Camera.mat")
            for number, text in lines_of(path):
                image, *fields = text.split()
                if sides := selection.take(person, image):
                    with request.skipping(f"{path}, line {number}", len(sides)):
                        line = numbers(fields[:_NUMBERS], _NUMBERS)
                        pose = HeadPose.rigid(rotation_of(line[_ROTATION]), line[_POSITION])
                        rgb = read_picture(path.parent / image).rgb
                        parts = cut_parts(rgb, camera, pose, line[_TARGET], info)
                        yield from (sample_of(person, row, info) for row in labelled_for(parts, sides))
        selection.count_absent(request)

    return info, samples()
